from tfpm_core.records.layout import COLUMNS, FULL_LAYOUT, single_task_layout
from tfpm_core.records.tasks import METHYL

RELEASED = (
    "id length status dbp_probability dbp_call tf_probability tf_call family region_start "
    "region_end methyl_probability methyl_call note methyl_nearest_tf methyl_nearest_class"
).split()


def test_the_released_columns_keep_their_places():
    assert list(FULL_LAYOUT.names[: len(RELEASED)]) == RELEASED
    assert single_task_layout(METHYL).names == (*RELEASED[:3], *RELEASED[10:13])


def test_a_columns_type_says_what_its_cells_may_hold():
    column = {column.name: column for column in COLUMNS}
    assert [column[name].kind for name in ("id", "region_end", "tf_probability")] == [
        str,
        int,
        float,
    ]
    assert column["methyl_call"].words == ("methylated", "unmethylated", "indifferent", "unknown")
    assert column["family"].words == ()
