"""The command groups that the modules of `foveal.cli.commands` add themselves to."""

import typer

app = typer.Typer(
    help="How hard and how well written an English text is, from a model of eye movements.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
train_app = typer.Typer(help="Fit a model to your data.", no_args_is_help=True)
study_app = typer.Typer(help="Rerun the experiments of a paper.", no_args_is_help=True)
app.add_typer(train_app, name="train")
app.add_typer(study_app, name="study")
