from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.views.decorators.debug import sensitive_variables

from webapp.accounts import throttle


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That name and password do not match."}

    @sensitive_variables()
    def clean(self) -> dict[str, object]:
        assert self.request
        name, address = self.cleaned_data.get("username", ""), self.request.META["REMOTE_ADDR"]
        if throttle.is_throttled(name, address):
            raise forms.ValidationError("Too many failed sign-ins. Try again in five minutes.")
        try:
            return super().clean()
        except forms.ValidationError:
            throttle.note_failure(name, address)
            raise


class JoinForm(forms.Form):
    name = forms.CharField(max_length=60, widget=forms.TextInput({"autocomplete": "username", "autofocus": True}))
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 10 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
