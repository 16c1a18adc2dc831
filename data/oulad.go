package data

import (
	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

const ouladSet = "oulad"

// ouladEnrolments joins the set's tables into a row for each enrolment that
// began, with the "days" that it lasted. account says what became of every row;
// both are nil if the set is absent.
func ouladEnrolments() (enrolments, account *frame.Frame, err error) {
	keys := []string{"code_module", "code_presentation", "id_student"}
	for i, file := range []string{"studentInfo.csv", "studentRegistration.csv", "courses.csv"} {
		path, ok := Find(ouladSet, file)
		if !ok {
			return nil, nil, nil
		}
		table, err := tabfile.Read(path, tabfile.Options{})
		if err == nil && i > 0 {
			table, err = enrolments.InnerJoin(table, keys[:len(keys)+1-i]...)
		}
		if err != nil {
			return nil, nil, err
		}
		enrolments = table
	}
	left, length := frame.Col("date_unregistration"), frame.Col("module_presentation_length")
	withdrew := frame.Col("final_result").Is("Withdrawn")
	late := left.Minus(length).Above(0)
	cases := []struct {
		applies         frame.Condition
		readAs, because string
	}{
		{frame.All(withdrew, left.Missing()), leftOut, "withdrew with no date"},
		{frame.All(left.Present(), left.Below(0)), leftOut, "unregistered before day 0"},
		{frame.All(withdrew, left.Equals(0)), "dropout", "withdrew on day 0"},
		{frame.All(withdrew, late), "dropout", "withdrew after the end: counted on the last day"},
		{withdrew, "dropout", "withdrew during the module"},
		{left.Present(), "enrolled", "has a leaving date but a result: followed to the end"},
	}
	readAs, because := frame.Word("enrolled"), frame.Word("followed to the end of the module")
	for i := len(cases) - 1; i >= 0; i-- {
		readAs, because = frame.If(cases[i].applies, frame.Word(cases[i].readAs), readAs), frame.If(cases[i].applies, frame.Word(cases[i].because), because)
	}
	for _, derived := range []struct {
		name  string
		value frame.Expr
	}{{"read as", readAs}, {"because", because}, {"days", frame.If(frame.All(withdrew, frame.Not(late)), left, length)}} {
		if enrolments, err = enrolments.Derive(derived.name, derived.value); err != nil {
			return nil, nil, err
		}
	}
	if account, err = enrolments.Aggregate([]string{"read as", "because"}); err != nil {
		return nil, nil, err
	}
	if enrolments, err = enrolments.Filter(frame.Not(frame.Col("read as").Is(leftOut))); err != nil {
		return nil, nil, err
	}
	enrolments, err = enrolments.Drop("read as", "because", "date_registration", left.String(), length.String())
	return enrolments, account.Titled("How the records were read"), err
}

const leftOut = "left out"
