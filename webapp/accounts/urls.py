from django.urls import path

from webapp.accounts import views

urlpatterns = [
    path("sign-in", views.sign_in, name="sign-in"),
    path("sign-out", views.sign_out, name="sign-out"),
    path("join/<slug:code>", views.join, name="join"),
    path("pair/<slug:code>", views.pair, name="pair"),
    path("enter/<slug:code>", views.enter_demo, name="demo"),
    path("people", views.people, name="people"),
]
