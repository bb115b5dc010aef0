from django.urls import path

from webapp.audit import views

urlpatterns = [
    path("audit", views.search, name="audit"),
    path("audit/events", views.events, name="audit-events"),
    path("audit/holds", views.holds, name="audit-holds"),
    path("audit/report", views.report, name="audit-report"),
    path("audit/reread", views.read_again, name="audit-reread"),
    path("audit/verify", views.verify, name="audit-verify"),
]
