from .bayesian.fitting import fit as fit
from .core.errors import InputError as InputError
from .core.errors import LimitError as LimitError
from .exact.answers import law as law
from .exact.answers import win_probability as win_probability
from .exact.limits import limit as limit
from .exact.matrix import rook_polynomial as rook_polynomial
from .files.lookup import game as game
from .files.run_file import read_run as read_run
from .frequentist.coverage import coverage as coverage
from .frequentist.intervals import interval as interval
from .frequentist.tests import binomial_test as binomial_test
from .render.reports import report as report
from .simulation.importance import importance_sample as importance_sample
from .simulation.runs import simulate as simulate
from .study.deals import play as play

__version__: str
