from django.urls import path

from webapp.workbench import views

urlpatterns = [
    path("workbench", views.workbench, name="workbench"),
    path("workbench/<slug:kind>", views.workbench, name="bench"),
]
