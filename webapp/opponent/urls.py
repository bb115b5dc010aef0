from django.urls import path

from webapp.opponent import views

urlpatterns = [path("robot", views.robot, name="robot")]
