package frame_test

import (
	"slices"
	"strings"
	"testing"

	"edmlab/pkg/frame"
)

func TestPeriodsKeepTheirGaps(t *testing.T) {
	// Each is a period, the next, and the one three after the first.
	for _, labels := range []string{
		"2019;2020;2022", "9;10;12", "Term 9;Term 10;Term 12", "2010-11;2011-12;2013-14", "1999/2000;2000/2001;2002/2003",
		"2019-1;2019-2;2020-2", "2019.2;2020.1;2021.1", "20191;20192;20202", "201910;201920;202020", "2/2019;1/2020;1/2021",
		"2013J;2014B;2015B", "2019-I;2019-II;2020-II", "Fall 2019;Spring 2020;Spring 2021", "2019-20 Autumn;2019-20 Spring;2020-21 Spring",
		"2019-20 S2;2020-21 S1;2021-22 S1", "2019-09-02;2020-02-03;2021-02-01", "1º semestre 2019;2º semestre 2019;2º semestre 2020",
	} {
		got, err := frame.Categories("term", strings.Split(labels, ";")).Periods()
		if err != nil || !slices.Equal(got, []int{got[0], got[0] + 1, got[0] + 3}) {
			t.Errorf("%s: %v, %v", labels, got, err)
		}
	}
}

func TestUnreadablePeriodsNameTheRow(t *testing.T) {
	for _, labels := range []string{"2019;soon", "2019;", "2019;2020-1", "2019-1;Otoño 2020"} {
		if _, err := frame.Categories("term", strings.Split(labels, ";")).Periods(); err == nil || !strings.Contains(err.Error(), `"term", row 2`) {
			t.Errorf("%s: %v", labels, err)
		}
	}
}
