from django.urls import path

from webapp.stations import views

urlpatterns = [
    path("new-station", views.add, name="station-add"),
    path("stations/<slug:slug>/settings", views.edit, name="station-edit"),
    path("settings", views.venue_settings, name="venue"),
]
