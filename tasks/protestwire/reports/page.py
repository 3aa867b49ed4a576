"""The report as one page of HTML that fetches nothing and runs nothing."""

from protestwire.models.evaluation import diagnostics
from protestwire.models.evaluation.bootstrap import RESAMPLES
from protestwire.reports import charts, tables, templating
from protestwire.reports.evaluation import EvaluationReport

MOST_GROUPS = 100
MOST_ERRORS = 20
LONGEST_SENTENCE = 1_000


def render(report: EvaluationReport, origin: str) -> str:
    """`origin` says where the labels came from."""
    scored = list(zip(report.labelled, report.predictions, strict=True))
    curve, bins = diagnostics.precision_recall(scored), diagnostics.calibration(scored)
    environment = templating.environment()
    environment.filters["shortened"] = tables.shortened
    return templating.render(
        environment,
        "evaluation.html",
        report=report,
        origin=origin,
        summary=tables.summary(report.evaluation),
        tables=tables.tables(report, MOST_GROUPS),
        resamples=RESAMPLES,
        curve=curve,
        curve_chart=charts.precision_recall_chart(curve, report.evaluation) if curve else None,
        calibration_error=diagnostics.calibration_error(bins),
        calibration_chart=charts.calibration_chart(bins),
        false_alarms=diagnostics.errors(scored, labelled_event=False),
        misses=diagnostics.errors(scored, labelled_event=True),
        most_errors=MOST_ERRORS,
        longest_sentence=LONGEST_SENTENCE,
    )
