"""``patiencelab calibrate``."""

from typing import TYPE_CHECKING, Annotated

import typer

from patiencelab.cli.options import Json, Seed
from patiencelab.cli.output import emit, say, table
from patiencelab.core.formatting import counted, one_in, significant

if TYPE_CHECKING:
    from patiencelab.bayesian.calibration.running import Calibration

_MODEL = (
    "win, players, limit, binomial-hits, beta-binomial-hits, unrestricted-hits, double-counting "
    "(wrong on purpose), or your own as FILE.py:NAME."
)
_GAMES = "Games in each replicate.  [default: 50; more for the limit and the hits]"
_FEW_REPLICATES = 200


def command(
    model: Annotated[str, typer.Option("--model", metavar="MODEL", help=_MODEL)] = "win",
    replicates: Annotated[
        str, typer.Option(metavar="R", help="Data sets to simulate and fit.")
    ] = "500",
    games: Annotated[str | None, typer.Option(metavar="N", help=_GAMES)] = None,
    prior: Annotated[
        str | None,
        typer.Option("--prior", metavar="PRIOR", help="Prior of the model win, as for fit."),
    ] = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Check a Bayesian model by simulation-based calibration.

    Each replicate draws p from the model's prior, draws the wins itself, fits the model, and ranks
    the truth among the draws. A right model gives uniform ranks. Exits with status 1 if they are
    not. Your own model is a function (wins, games) that returns a PyMC model with a variable p.

    \b
    Examples:
      patiencelab calibrate
      patiencelab calibrate --model models/poisson_model.py:model --replicates 1000
    """
    from patiencelab.bayesian.calibration.running import calibrate

    result = calibrate(model, replicates=replicates, games=games, prior=prior, seed=seed)
    (emit if json else _describe)(result)
    if not result.passed:
        raise typer.Exit(1)


def _describe(result: "Calibration") -> None:
    say(
        f"Calibration of {result.model}: {counted(result.replicates, 'replicate')} of "
        f"{counted(result.games, 'game')} (seed {result.seed})"
    )
    say()
    if result.impossible:
        say(
            f"FAILED. The model cannot be sampled on {result.impossible}, although its own prior "
            "makes that possible. Check that its likelihood allows every number of wins."
        )
        return
    rows = [
        (
            ranks.name,
            "inside its band" if ranks.passed else "leaves its band",
            significant(ranks.p_value, 2) if ranks.p_value > 1e-300 else "under 1e-300",
            ranks.pattern,
        )
        for ranks in result.ranks
    ]
    table(["Ranks of", "Their ECDF", "p-value", "Pattern"], rows, align="llrl")
    say()
    alarm = f"A right model fails at most {one_in(result.false_alarm_rate)} runs."
    if result.passed:
        few = " So few replicates catch only gross faults." * (result.replicates < _FEW_REPLICATES)
        say(f"Passed: the ranks are as uniform as a right model's. {alarm}{few}")
    else:
        say(f"FAILED: the model's posterior is not the right one for binomial wins. {alarm}")
    if result.unhealthy:
        say(
            f"In {counted(result.unhealthy, 'replicate')} the draws stayed sticky or divergent "
            "after safer settings, which can distort the ranks too."
        )
