"""scikit-learn's protocol for parameters, so that ``clone`` and searches work without it."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self


@dataclass(eq=False)
class Estimator:
    """A dataclass whose fields are its parameters."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the arguments that the estimator was made with."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change those arguments."""
        vars(self).update(replace(self, **params).get_params())
        return self
