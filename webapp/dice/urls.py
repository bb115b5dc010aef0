from django.urls import path

from webapp.dice import views

urlpatterns = [
    path("stations/<slug:slug>/bias", views.bias, name="bias"),
    path("stations/<slug:slug>/setup", views.setup, name="dice-setup"),
]
