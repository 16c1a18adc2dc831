package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

type peerTiming struct {
	name string
	timing
}

// comparison is one task at one size, timed on every side.
type comparison struct {
	task    task
	size    size
	ours    timing
	peers   []peerTiming
	missing []string
}

type record struct {
	Task        string   `json:"task"`
	Size        size     `json:"size"`
	OursMS      float64  `json:"ours_ms"`
	Peer        string   `json:"peer"`
	PeerMS      *float64 `json:"peer_ms"`
	Ratio       *float64 `json:"ratio"`
	OursQuality *float64 `json:"ours_quality"`
	PeerQuality *float64 `json:"peer_quality"`
	OursPeakMB  float64  `json:"ours_peak_mb"`
	PeerPeakMB  *float64 `json:"peer_peak_mb"`
	Target      float64  `json:"target"`
	Missing     []string `json:"missing,omitempty"`
}

// record sets ours beside the fastest peer.
func (c comparison) record() record {
	r := record{
		Task: c.task.name, Size: c.size, Target: c.task.targets[c.size], Peer: errMissing.Error(), Missing: c.missing,
		OursMS: c.ours.Milliseconds, OursQuality: c.ours.Quality, OursPeakMB: c.ours.PeakMB,
	}
	if len(c.peers) > 0 {
		fastest := slices.MinFunc(c.peers, func(a, b peerTiming) int { return cmp.Compare(a.Milliseconds, b.Milliseconds) })
		r.Peer, r.PeerMS, r.PeerQuality = fastest.name, &fastest.Milliseconds, fastest.Quality
		r.Ratio, r.PeerPeakMB = new(fastest.Milliseconds/c.ours.Milliseconds), &fastest.PeakMB
	}
	return r
}

func (t timing) String() string {
	return fmt.Sprintf("%s ms, quality %s, %s MB", digits(&t.Milliseconds, 3), digits(t.Quality, 7), digits(&t.PeakMB, 3))
}

func (c comparison) String() string {
	r := c.record()
	text := fmt.Sprintf("%s %s: %s× (target %g×)\n    edmlab: %s", r.Task, r.Size, digits(r.Ratio, 3), r.Target, c.ours)
	for _, p := range c.peers {
		text += fmt.Sprintf("\n    %s: %s", p.name, p.timing)
	}
	for _, name := range c.missing {
		text += fmt.Sprintf("\n    %s: missing", name)
	}
	return text
}

// digits rounds to so many significant digits, with a dash for what is unknown.
func digits(v *float64, significant int) string {
	if v == nil || *v == 0 {
		return "–"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(*v, 'g', significant, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

const (
	performancePage = "docs/performance.md"
	tableMark       = "<!-- bench -->\n"
	tableHead       = "| Task | Size | Work | edmlab, ms | Fastest peer | Peer, ms | Ratio | Target | Quality: ours / peer | Peak MB: ours / peer |\n" +
		"| --- | --- | --- | ---: | --- | ---: | ---: | ---: | --- | --- |\n"
)

func (c comparison) key() string { return fmt.Sprintf("| %s | %s |", c.task.name, c.size) }

func (c comparison) tableRow() string {
	r := c.record()
	quality, verdict := "", ""
	if r.OursQuality != nil {
		quality = fmt.Sprintf("%s %s / %s", c.task.quality, digits(r.OursQuality, 6), digits(r.PeerQuality, 6))
	}
	if r.Ratio != nil && *r.Ratio < r.Target {
		verdict = ", **missed**"
	}
	return fmt.Sprintf("%s %s | %s | %s | %s | %s× | %g×%s | %s | %s / %s |\n", c.key(), c.task.work, digits(&r.OursMS, 3),
		r.Peer, digits(r.PeerMS, 3), digits(r.Ratio, 3), r.Target, verdict, quality, digits(&r.OursPeakMB, 3), digits(r.PeerPeakMB, 3))
}

// withResults returns the page with the results in its marked table. Rows of
// tasks that were not run stay.
func withResults(page string, results []comparison) (string, error) {
	parts := strings.Split(page, tableMark)
	if len(parts) != 3 {
		return "", fmt.Errorf("%s needs two lines %q around the table", performancePage, tableMark)
	}
	_, old, _ := strings.Cut(parts[1], tableHead)
	rows := slices.Collect(strings.Lines(old))
	for _, result := range results {
		rows = slices.DeleteFunc(rows, func(row string) bool { return strings.HasPrefix(row, result.key()) })
		rows = append(rows, result.tableRow())
	}
	slices.Sort(rows)
	parts[1] = "Measured on " + hardware() + ".\n\n" + tableHead + strings.Join(rows, "")
	return strings.Join(parts, tableMark), nil
}

func writePage(results []comparison) error {
	page, err := os.ReadFile(performancePage)
	if err != nil {
		return err
	}
	updated, err := withResults(string(page), results)
	if err != nil {
		return err
	}
	return os.WriteFile(performancePage, []byte(updated), 0o644)
}
