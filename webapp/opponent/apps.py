from django.apps import AppConfig

from webapp import navigation
from webapp.learning.registry import Family, Trainer, register

READER, MIXTURE = "opponent", "gmm"
UPDATE, SWEEP, REFIT, EXPERIMENT = "gmm.update", "gmm.sweep", "opponent.refit", "gmm.experiment"


class OpponentConfig(AppConfig):
    name = "webapp.opponent"

    def ready(self) -> None:
        register(
            Family(READER, "the default opponent"),
            Family(MIXTURE, "the paper's mixture"),
            Trainer(UPDATE, "Update the mixture", "webapp.opponent.training:update_mixture"),
            Trainer(SWEEP, "Choose K by BIC", "webapp.opponent.training:sweep_mixtures"),
            Trainer(REFIT, "Refit the default opponent", "webapp.opponent.training:refit_reader"),
            Trainer(EXPERIMENT, "The paper's experiment", "webapp.opponent.training:run_experiment"),
        )
        navigation.links.append(navigation.Link(50, "Robot", "robot"))
