package data

import (
	"fmt"

	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

// Panel is a table with a row for each unit and period, and its columns' usual roles.
type Panel struct {
	Rows                  *frame.Frame
	Origin                Origin
	Unit, Period, Outcome string
	Causes, Harmful       []string
}

// Schools returns the Michigan school panel if it is in Dir, and otherwise
// simulated schools. Both have the columns school, district, year, pass rate,
// spending, poverty and enrolment. In Michigan's file these are schid, distid,
// year, math4, rexpp (real dollars a pupil), lunch (% on free meals) and enrol.
func Schools(seed uint64) (Panel, error) {
	panel := Panel{Origin: Simulated, Unit: "school", Period: "year", Outcome: "pass rate", Causes: []string{"spending", "poverty", "enrolment"}, Harmful: []string{"poverty", "enrolment"}}
	const set = "michigan-schools"
	path, ok := Find(set, "school93_98.csv")
	if !ok {
		panel.Rows = simulate.Schools(200, 10, seed)
		return panel, nil
	}
	var err error
	if panel.Rows, err = readMichigan(path); err != nil {
		return Panel{}, fmt.Errorf("%s: %w; `edmlab data get %s` fetches it afresh", path, err, set)
	}
	panel.Origin = Public(set)
	return panel, nil
}

func readMichigan(path string) (*frame.Frame, error) {
	d, err := tabfile.Read(path, tabfile.Options{})
	if err != nil {
		return nil, err
	}
	columns, err := d.Cols("schid", "distid", "year", "math4", "rexpp", "lunch", "enrol")
	if err != nil {
		return nil, err
	}
	return frame.New(columns[0].AsCategory().Named("school"), columns[1].AsCategory().Named("district"), columns[2],
		columns[3].Named("pass rate"), columns[4].Named("spending"), columns[5].Named("poverty"), columns[6].Named("enrolment"))
}
