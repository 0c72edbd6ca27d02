"""What the words in a column of labels mean, and what its heading says of the task."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from tfpm_core.errors import TfpmError
from tfpm_core.io.tables import plain_heading
from tfpm_core.records.tasks import DBP, METHYL, TF, Task

HOW_TO_LABEL = "use 1 or 0, yes or no, or NA to leave a protein out"
# Headings that say nothing of what a positive is, in order of preference.
PLAIN_LABEL_HEADINGS = ("label", "labels", "class", "target", "y", "positive")

# Words are compared in lower case, and without hyphens, underscores or blanks.
_WORDS_OF_TASK = {
    TF: ("tf", "tfs", "transcriptionfactor"),
    DBP: ("dbp", "binder", "dnabinding", "dnabinder", "bindsdna", "dnabindingprotein"),
    METHYL: ("methyl", "methylated", "methylation"),
}
_POSITIVE = "1 + yes y true t positive pos plus".split()
_PLAIN_NEGATIVE = "0 -1 - no n false f negative neg minus".split()
_NEGATIVE = [*_PLAIN_NEGATIVE, "other", "unmethylated"]
_LEFT_OUT = "na n/a #n/a nan".split()
_NEGATIONS = ("non", "not")
# The labels that name no class, and so cannot be a heading.
PLAIN_WORDS = frozenset(_POSITIVE + _PLAIN_NEGATIVE + _LEFT_OUT)


def label_word(cell: str) -> str:
    """Undo the many ways to spell a label.

    >>> [label_word(cell) for cell in ("TRUE", "1,00", "'+1", "1E+00", "non-TF")]
    ['true', '1', '1', '1', 'nontf']
    """
    word = cell.lower().replace("\N{MINUS SIGN}", "-").lstrip("'")
    with suppress(ValueError):
        return f"{float(word.replace(',', '.')):g}"
    return re.sub(r"(?<=\w)[-_ ]+", "", word)


def meanings(words: Iterable[str] = (), task: str | None = None) -> dict[str, bool | None]:
    """Return what each word that may be a label means. None leaves a protein out.

    A class's own name is a positive if it is the `task`, or if "non-" and that name is also among
    the `words` of the column.
    """
    classes = {word for names in _WORDS_OF_TASK.values() for word in names}
    if task:
        classes.add(label_word(task))
    used = set(words)
    classes.update(word for word in used if any(no + word in used for no in _NEGATIONS))
    return {
        **dict.fromkeys(classes, True),
        **{negation + name: False for name in classes for negation in _NEGATIONS},
        **dict.fromkeys(_POSITIVE, True),
        **dict.fromkeys(_NEGATIVE, False),
        **dict.fromkeys(_LEFT_OUT, None),
    }


def class_in_words(words: set[str], table_name: str) -> str | None:
    """Return the class that labels such as `TF` and `non-TF` name. Ones and zeros name none.

    Raises:
        TfpmError: The words are each a label, but together they make three classes.
    """
    classes = set()
    for word in words.difference(_POSITIVE, _NEGATIVE, _LEFT_OUT):
        is_negation = word.startswith(_NEGATIONS) and not any(
            no + word in words for no in _NEGATIONS
        )
        classes.add(_class_of(word[len("non") :] if is_negation else word))
    if {"0", "-1"} <= words:
        classes = {"0", "-1"}
    if len(classes) > 1:
        names = " and ".join(sorted(classes))
        raise TfpmError(f"{table_name} has both {names}: use 1 and 0 for two classes")
    return classes.pop() if classes else None


def class_in_heading(heading: str) -> str | None:
    """Return the class that a column's heading names, if it names one.

    >>> class_in_heading("Is TF?"), class_in_heading("kinase_label"), class_in_heading("Label")
    ('tf', 'kinase', None)
    """
    name = re.sub("^is_(an?_)?|_(label|class|call)$", "", plain_heading(heading))
    return name if name and name not in PLAIN_LABEL_HEADINGS else None


def task_of_heading(heading: str) -> Task | None:
    """Return the declared task that a column's heading names, if it names one."""
    word = label_word(class_in_heading(heading) or "")
    return next((task for task, names in _WORDS_OF_TASK.items() if word in names), None)


def is_negated(heading: str) -> bool:
    """Tell whether a 1 under this heading, such as `not_tf`, may mean a negative."""
    name = class_in_heading(heading) or ""
    if re.match("(non|not|negative|neg)(_|$)", name):
        return True
    return name.startswith(_NEGATIONS) and task_of_heading(name[len("non") :]) is not None


def are_opposites(heading: str, task: str) -> bool:
    """Tell whether a heading names the task's negatives, or the task names the heading's.

    >>> are_opposites("Unmethylated", "methyl"), are_opposites("secreted", "non-secreted")
    (True, True)
    """
    one, other = (label_word(class_in_heading(name) or name) for name in (heading, task))
    return any(
        longer.startswith(prefix) and _class_of(longer.removeprefix(prefix)) == _class_of(shorter)
        for longer, shorter in ((one, other), (other, one))
        for prefix in (*_NEGATIONS, "no", "un")
    )


def _class_of(word: str) -> str:
    """Return one name for all the words of a declared task."""
    declared = task_of_heading(word)
    return declared.name if declared else word


def heading_names(heading: str, task: str) -> bool:
    """Tell whether a column's heading names this task."""
    declared = task_of_heading(heading)
    if declared:
        return declared.name == task.lower()
    return label_word(class_in_heading(heading) or "") == label_word(task)


KNOWN_WORDS: Mapping[str, bool | None] = meanings()
