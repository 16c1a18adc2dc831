package nb

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"edmlab/data/claims"
	"edmlab/internal/record"
)

// Paper holds the claims of a paper of your own. Package data/claims describes the format.
type Paper struct{ claims claims.List }

// ReadPaper reads a claims file.
func ReadPaper(path string) (Paper, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Paper{}, err
	}
	paper, err := ParsePaper(string(text))
	if err != nil {
		return Paper{}, fmt.Errorf("%s: %w", path, err)
	}
	Check(record.Append(record.Entry{Kind: record.Input, Name: path, Text: path}))
	return paper, nil
}

// ParsePaper reads the text of a claims file, such as a string written in a cell.
func ParsePaper(text string) (Paper, error) {
	list, err := claims.Parse(text)
	return Paper{list}, err
}

// Claim sets a computed number, text, truth value or []string beside the value
// that one of the five papers prints, and gives the verdict. Claims that follow
// each other in a cell gather into one table.
func Claim(id string, value any) { shipped(id).Claim(id, value) }

// Claims lists those claims of one of the five papers that need unpublished
// data and whose ids start with prefix, such as "edukas" or "edukas.fig".
func Claims(prefix string) { shipped(prefix).Claims(prefix) }

// Claim is the function Claim for a paper of your own.
func (p Paper) Claim(id string, value any) {
	gather(Must(Must(p.claims.Find(id)).Check(value)))
}

// Claims is the function Claims for a paper of your own.
func (p Paper) Claims(prefix string) {
	var waiting claims.Results
	for _, claim := range p.claims.Under(prefix) {
		if claim.Needs != "" {
			waiting = append(waiting, claim.Unchecked())
		}
	}
	if len(waiting) == 0 {
		Check(fmt.Errorf("no claim whose id starts with %q needs unpublished data", prefix))
	}
	gather(waiting...)
}

func shipped(id string) Paper {
	name, _, _ := strings.Cut(id, ".")
	return Paper{Must(claims.Shipped(name))}
}

// gathered is the table that the next claim joins, if nothing else is shown first.
var gathered struct {
	display string
	results claims.Results
}

func gather(results ...claims.Result) {
	for _, result := range results {
		Check(record.Append(record.Entry{Kind: record.Claim, Name: result.ID, Value: Must(json.Marshal(result))}))
	}
	if direct() {
		send(bundle{plainType: claims.Results(results).Text()}, "")
		return
	}
	if gathered.display == "" || gathered.display != lastDisplay() {
		gathered.display, gathered.results = fmt.Sprint("claims-", rand.Uint64()), nil
	}
	gathered.results = append(gathered.results, results...)
	send(bundle{htmlType: gathered.results.HTML(), plainType: gathered.results.Text()}, gathered.display)
}
