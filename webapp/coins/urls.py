from django.urls import path

from webapp.coins import views

urlpatterns = [path("coins", views.teach, name="coins")]
