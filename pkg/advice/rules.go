package advice

import (
	"fmt"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/school"
)

// Audience is who a piece of advice is for.
type Audience string

// The audiences, in the order of their briefs.
const (
	Pupils   Audience = "pupils"
	Teachers Audience = "teachers"
	Families Audience = "families"
	Managers Audience = "managers"
)

// Audiences returns all four.
func Audiences() []Audience { return []Audience{Pupils, Teachers, Families, Managers} }

// The findings about marks, which a [Rule] can name beside the topics of columns.
const (
	// MarksTogether: most pairs of marks correlate, the middle pair by 0.3 or more.
	MarksTogether school.Topic = "marks move together"
	// WeakSubject: one mark is clearly below the same pupils' other marks.
	WeakSubject school.Topic = "weakest mark"
	// WeakLanguage: that mark is in the language of teaching.
	WeakLanguage school.Topic = "weakest mark is language"
	// AnyGap stands for a gap on which no other rule advises managers.
	AnyGap school.Topic = "any other gap"
)

// Rule gives an audience a piece of advice when a finding is present.
type Rule struct {
	When   school.Topic
	Side   Side // the end that must fail more often
	For    Audience
	Advice string
}

// Rules is a set of rules.
type Rules []Rule

// DefaultRules returns the rules that an [Adviser] uses unless given others.
// They are proposals to try, written by a language model, not tested remedies.
func DefaultRules() Rules {
	rules := Rules{
		{school.StudyTime, Low, Pupils, "Set aside regular time to study each week."},
		{school.StudyTime, Low, Teachers, "Show pupils how to plan their study, and set short, regular tasks."},
		{school.StudyTime, Low, Families, "Agree on a regular time and a quiet place for study."},
		{school.GoingOut, High, Pupils, "Plan evenings out so that they leave time for schoolwork."},
		{school.GoingOut, High, Families, "Talk about balancing time with friends and time for school."},
		{school.Alcohol, High, Families, "Talk about drinking, and ask the school for help if it worries you."},
		{school.PastFailures, High, Teachers, "Check early in the year what pupils who failed before still lack."},
		{school.PastFailures, High, Managers, "Arrange support from the first week for pupils who failed before."},
		{school.Travel, High, Managers, "Review transport and timetables for pupils with long journeys."},
		{school.Internet, Low, Managers, "Offer a place with internet access after lessons."},
		{school.Class, Either, Managers, "Ask what differs between these groups, starting with who is placed in each."},
		{school.Year, Either, Managers, "Review what is asked of pupils in the years where more of them fail."},
		{school.Income, Low, Managers, "Look for costs that keep pupils from taking part, and offer help with them."},
		{school.ParentEducation, Low, Managers, "Offer homework help at school, so that results depend less on help at home."},
		{AnyGap, Either, Managers, "Find out what lies behind each gap, and whether support reaches everyone."},
		{MarksTogether, Either, Teachers, "Follow each pupil across subjects, and tell colleagues when a mark drops."},
		{WeakSubject, Either, Pupils, "Ask for help early in the subject where marks are lowest."},
		{WeakSubject, Either, Teachers, "Compare teaching and marking in the weakest subject with the others."},
		{WeakLanguage, Either, Families, "Read with your child."},
	}
	for _, missing := range []Rule{{When: school.MeanAbsences, Side: High}, {When: school.Attendance, Side: Low}} {
		for i, advice := range []string{
			"Miss as few lessons as you can, and catch up on those you miss.",
			"Help pupils to make up the lessons that they miss.",
			"Keep track of absences, and tell the school what is behind them.",
			"Follow up repeated absences early, and ask about their causes.",
		} {
			rules = append(rules, Rule{missing.When, missing.Side, Audiences()[i], advice})
		}
	}
	return rules
}

func (rules Rules) check() error {
	for i, r := range rules {
		switch {
		case !slices.Contains(Audiences(), r.For) || r.Advice == "" || r.Side < Either || r.Side > Low:
			return fmt.Errorf("rule %d needs some advice, a known side, and one of the audiences %v", i+1, Audiences())
		case (r.When.Given() || r.When == AnyGap) && (r.For == Pupils || r.For == Families):
			return fmt.Errorf("rule %d advises %s about %s, which they may be unable to change; address it to teachers or managers", i+1, r.For, r.When)
		}
	}
	return nil
}

// matching returns the rules that a finding sets off.
func (rules Rules) matching(topic school.Topic, side Side) Rules {
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.When != topic || r.Side != Either && r.Side != side })
}

// Table lists the rules.
func (rules Rules) Table() *frame.Frame {
	rows := frame.Rows("finding", "for", "advice")
	for _, r := range rules {
		finding := string(r.When)
		if !slices.Contains([]school.Topic{MarksTogether, WeakSubject, WeakLanguage, AnyGap}, r.When) {
			finding = [...]string{Either: "gap by ", High: "high ", Low: "low "}[r.Side] + finding
		}
		rows.Add(finding, string(r.For), r.Advice)
	}
	return rows.Table("The rules that turn findings into advice").Noted("“High” or “low” names the side that must fail more often.")
}
