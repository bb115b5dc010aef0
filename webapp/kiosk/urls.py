from django.urls import path

from webapp.kiosk import views

urlpatterns = [path("stations/<slug:slug>/robot", views.calibration, name="calibration")]
