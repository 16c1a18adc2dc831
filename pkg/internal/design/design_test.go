package design

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
)

func sample() *frame.Frame {
	return frame.Table("",
		frame.Numbers("y", []float64{1, 2, 3, 4, 5, 6, math.NaN()}),
		frame.Numbers("x", []float64{1, 2, 4, 8, 0, 5, 7}),
		frame.Categories("g", []string{"a", "b", "c", "a", "b", "c", "d"}),
		frame.Categories("h", []string{"u", "u", "u", "v", "v", "v", "v"}),
		frame.Numbers("Edad (años)", []float64{3, 3, 4, 4, 5, 5, 5}))
}

func build(d *frame.Frame, text string) (*Matrix, error) {
	f, err := Parse(text, d.Names())
	if err != nil {
		return nil, err
	}
	return Build(d, f)
}

// The expected columns are those of R's model.matrix, respelt.
func TestFormulasGiveTheColumnsThatRDoes(t *testing.T) {
	for text, want := range map[string]string{
		"y ~ g*x":                         "(Intercept) g=b g=c x g=b:x g=c:x",
		"y ~ g:x":                         "(Intercept) g=a:x g=b:x g=c:x",
		"y ~ 0 + g + h":                   "g=a g=b g=c h=v",
		"y ~ h + g:h":                     "(Intercept) h=v h=u:g=b h=v:g=b h=u:g=c h=v:g=c",
		"y ~ (x + g + h)^2 - g:h - x:g-1": "x g=a g=b g=c h=v x:h=v",
		"y ~ . - `edad (anos)` - G":       "(Intercept) x h=v",
		"y ~ factor(`Edad (años)`)":       "(Intercept) Edad (años)=4 Edad (años)=5",
		"log(y) ~ X + x + I( -x^2/2 )":    "(Intercept) x I( -x^2/2 )",
	} {
		m, err := build(sample(), text)
		if err != nil || strings.Join(m.Names, " ") != want || len(m.Rows) != 6 || len(m.Notes) != 1 {
			t.Errorf("%s: got %+v, %v; want %s", text, m, err, want)
		}
	}
}

func TestNewRowsAreCodedByLabel(t *testing.T) {
	m, err := build(sample(), "y ~ g*I(1 - x^2/2)")
	if err != nil {
		t.Fatal(err)
	}
	x, err := m.Apply(frame.Table("", frame.Numbers("X", []float64{4, 2}), frame.Categories("g", []string{"C", ""})))
	if err != nil {
		t.Fatal(err)
	}
	for j, want := range []float64{1, 0, 1, -7, 0, -7} {
		if x[j][0] != want || math.IsNaN(x[j][1]) != strings.Contains(m.Names[j], "g=") {
			t.Errorf("%s is %v, want %v", m.Names[j], x[j], want)
		}
	}
	if _, err := m.Apply(sample()); err == nil || !strings.Contains(err.Error(), `"d" in row 7`) {
		t.Errorf("an unseen level gave %v", err)
	}
}

func TestAliasedColumnsAreNamed(t *testing.T) {
	m, err := build(sample().Head(3), "y ~ h + x + I(2*x + 1)")
	if err != nil {
		t.Fatal(err)
	}
	kept, _ := lsq.Pack(m.X).Independent()
	aliased := m.Keep(kept)
	if m.DropIntercept(); !slices.Equal(aliased, []string{"h=u", "I(2*x + 1)"}) || !slices.Equal(m.Names, []string{"x"}) {
		t.Errorf("aliased %v, kept %v", aliased, m.Names)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	d, _ := sample().With(frame.Categories("typed", []string{"1", "2", "3", "4", "n/d", "6", "7"}))
	for text, want := range map[string]string{
		"y = x":           `no "~"`,
		"y ~ x^2":         "I(a^2)",
		"y ~ x +":         "missing",
		"y ~ x/y":         "I( )",
		"y ~ x - g":       "not a term",
		"y ~ log(x)":      "row 5",
		"y ~ log(g)":      `row 1 holds "a"`,
		"y ~ Edad (años)": "backquotes",
		"y ~ y + x":       "both the outcome",
		"x ~ typed":       `row 5 holds "n/d"`,
	} {
		if _, err := build(d, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAnyTextGivesColumnsOrAnError(t *testing.T) {
	words := strings.Fields("x g h y . 0 1 2 + - * : ^ ( ) I( log( factor( ` ~")
	rapid.Check(t, func(t *rapid.T) {
		text := "y ~" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 7).Draw(t, "words"), " ")
		if m, err := build(sample(), text); err == nil && len(m.X) != len(m.Names) {
			t.Fatalf("%s: %d columns for %v", text, len(m.X), m.Names)
		}
	})
}
