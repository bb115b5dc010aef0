from django.urls import path

from webapp.operations import views

urlpatterns = [path("status", views.status, name="status"), path("metrics", views.metrics, name="metrics")]
