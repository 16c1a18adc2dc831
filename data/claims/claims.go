// Package claims sets a value printed in a paper beside a recomputed one and
// gives a verdict. A claims file holds printed values and explanations only;
// computed values and verdicts are never stored.
//
// The file is comma-separated UTF-8. Its header names these columns in any
// order, of which id, claim and printed are required:
//
//	id           unique; dots group related claims (my-paper.table2.mean)
//	where        the section, table or figure
//	claim        what the value is
//	printed      the value with exactly the digits that the paper gives
//	tolerance    how far rounded inputs or truncation could move the value
//	needs        the unpublished data without which it cannot be checked
//	cause        one sentence, the same on all claims that differ for one reason
//	explanation  the arithmetic behind this claim
package claims

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"edmlab/data/papers"
)

// Claim is one row of a claims file.
type Claim struct {
	ID          string
	Where       string
	Text        string
	Printed     string
	Tolerance   float64
	Needs       string
	Cause       string
	Explanation string
}

// List is the claims of one paper, in the order of its file.
type List []Claim

// Shipped returns the claims of one of the five papers, by its short name.
func Shipped(paper string) (List, error) {
	text, err := papers.Files.ReadFile(paper + "/claims.csv")
	if err != nil {
		return nil, fmt.Errorf("no paper is called %q: the shipped ones are %s, and nb.ReadPaper loads your own",
			paper, strings.Join(papers.Names(), ", "))
	}
	return Parse(string(text))
}

// Parse reads the text of a claims file.
func Parse(text string) (List, error) {
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	header, err := reader.Read()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	columns := []string{"id", "where", "claim", "printed", "tolerance", "needs", "cause", "explanation"}
	for i, name := range header {
		header[i] = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(columns, header[i]) {
			return nil, fmt.Errorf("unknown column %q: separate columns with commas and choose among %s", name, strings.Join(columns, ", "))
		}
	}
	for _, name := range []string{"id", "claim", "printed"} {
		if !slices.Contains(header, name) {
			return nil, fmt.Errorf("the header has no %q column", name)
		}
	}
	rows, err := reader.ReadAll()
	if errors.Is(err, csv.ErrFieldCount) {
		return nil, fmt.Errorf("%w: the header has %d, so keep the commas of empty cells, and put text that holds a comma between double quotes", err, len(header))
	} else if err != nil {
		return nil, err
	}
	list := make(List, len(rows))
	seen := map[string]int{}
	for i, row := range rows {
		if list[i], err = parseRow(header, row); err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
		if first, ok := seen[list[i].ID]; ok {
			return nil, fmt.Errorf("rows %d and %d have the same id, %q", first, i+1, list[i].ID)
		}
		seen[list[i].ID] = i + 1
	}
	return list, nil
}

func parseRow(header, row []string) (Claim, error) {
	field := func(name string) string {
		if i := slices.Index(header, name); i >= 0 {
			return strings.TrimSpace(row[i])
		}
		return ""
	}
	c := Claim{
		ID: field("id"), Where: field("where"), Text: field("claim"), Printed: field("printed"),
		Needs: field("needs"), Cause: field("cause"), Explanation: field("explanation"),
	}
	if c.ID == "" {
		return c, errors.New("the id is empty")
	}
	if text := field("tolerance"); text != "" {
		var err error
		if c.Tolerance, err = strconv.ParseFloat(text, 64); err != nil || !finite(c.Tolerance) || c.Tolerance < 0 {
			return c, fmt.Errorf("the tolerance %q is not a number of 0 or more, such as 0.01", text)
		}
	}
	return c, nil
}

// Find returns the claim with this id. The error lists the nearest ids.
func (l List) Find(id string) (Claim, error) {
	if i := slices.IndexFunc(l, func(c Claim) bool { return c.ID == id }); i >= 0 {
		return l[i], nil
	}
	var near List
	for n := len(id); n >= 0 && len(near) == 0; n-- {
		near = l.Under(id[:n])
	}
	var ids []string
	for _, c := range near[:min(len(near), 6)] {
		ids = append(ids, c.ID)
	}
	return Claim{}, fmt.Errorf("no claim has the id %q; the nearest are %s", id, strings.Join(ids, ", "))
}

// Under returns the claims whose ids start with prefix.
func (l List) Under(prefix string) List {
	return slices.DeleteFunc(slices.Clone(l), func(c Claim) bool { return !strings.HasPrefix(c.ID, prefix) })
}
