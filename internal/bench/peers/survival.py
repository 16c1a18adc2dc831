"""Peers of the km task."""

from harness import Timing, main, measure, read


def km() -> Timing:
    from statsmodels.duration.survfunc import SurvfuncRight, survdiff

    cohort = read("cohort")
    days = cohort["days"].to_numpy()
    left = (cohort["status"] == "dropout").to_numpy().astype(float)
    faculty = cohort["faculty"].cat.codes.to_numpy()
    groups = range(faculty.max() + 1)

    def curves_and_test() -> float:
        for group in groups:
            members = faculty == group
            SurvfuncRight(days[members], left[members])
        return survdiff(days, left, faculty)[0]

    return measure(curves_and_test, float)


main(km=km)
