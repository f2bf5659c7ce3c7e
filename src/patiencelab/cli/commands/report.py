"""``patiencelab report``."""

from pathlib import Path
from typing import Annotated

import typer

from patiencelab.cli.options import REPORTS, Json, OutFolder
from patiencelab.cli.output import emit, exact_text, say, table
from patiencelab.core.formatting import counted, level_text, span


def command(
    study: Annotated[
        Path | None,
        typer.Argument(metavar="STUDY.toml", help="A study file. Without one: clock and mod3."),
    ] = None,
    out: OutFolder = REPORTS,
    seed: Annotated[
        str | None, typer.Option(metavar="S", help="Seed, in place of the study's own.")
    ] = None,
    allow_code: Annotated[
        bool, typer.Option("--allow-code", help="Let the study run the Python files it names.")
    ] = False,
    json: Json = False,
) -> None:
    """Run a study, and write its page and its results as JSON.

    Exits with status 1 if a check fails; the page is written all the same.

    \b
    Examples:
      patiencelab report
      patiencelab report analysis/binomial-limit.toml --out pages
    """
    from patiencelab.core.progress import track
    from patiencelab.core.serialising import json_text
    from patiencelab.files.writing import prepare_output, write_whole
    from patiencelab.study.runner import open_study, run_study

    plan = open_study(study)
    page, data = (out / f"{plan.path.stem}.{suffix}" for suffix in ("html", "json"))
    for path in (page, data):
        prepare_output(path, inputs=plan.inputs)
    results = run_study(plan, seed=seed, allow_code=allow_code)
    with track("Drawing the page"):
        from patiencelab.render.study_page import study_page

        html = study_page(results)
    write_whole(data, json_text(results) + "\n")
    write_whole(page, html)

    if json:
        emit(results)
    else:
        say(f"{results.title} (seed {results.seed})")
        for answer in results.answers:
            say(f"{answer.label}: {exact_text(answer.exact)}")
            if answer.wilson and answer.games and answer.wins is not None:
                say(
                    f"  {counted(answer.wins, 'win')} in {counted(answer.games, 'game')}; "
                    f"{level_text(results.level)} interval "
                    f"{span(answer.wilson.low, answer.wilson.high)}"
                )
        if results.checks:
            say()
            table(["Result", "Check"], [(c.status, c.name) for c in results.checks], align="ll")
            say()
        for check in results.checks:
            if not check.passed:
                say(f"{check.name}: {check.status}. {check.detail}")
        say(f"Wrote {page} and {data}")
    if not results.passed:
        raise typer.Exit(1)
