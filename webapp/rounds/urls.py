from django.urls import path

from webapp.rounds import views

urlpatterns = [
    path("", views.floor, name="floor"),
    path("review", views.review, name="review"),
    path("rounds/<int:id>", views.round, name="round"),
    path("stations/<slug:slug>", views.station, name="station"),
    path("stations/<slug:slug>/screen", views.screen, name="screen"),
    path("stations/<slug:slug>/send", views.send, name="send"),
]
