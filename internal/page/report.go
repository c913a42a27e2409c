// Package page draws a fleet and its recent past as one HTML page that needs no network and no script.
package page

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/safetext"
	"github.com/amiroll/amiroll/internal/wording"
)

// Report is what a page shows. Status.Now divides the past from what is to come.
type Report struct {
	Title string
	// Sources are the real installs that it is about.
	Sources []Source
	Status  api.Status
	// History, Boots, Steps and Marks are what is known since From, in any order.
	From    time.Time
	History []api.Entry
	Boots   []Boot
	Steps   []Step
	Marks   []Mark
	// Schedules are by policy.
	Schedules map[string]Schedule
	Words     Words
	// Gaps says what the page cannot know, so that an empty place is not read as a quiet one.
	Gaps string
	// Simulation is nil for a real install.
	Simulation *Simulation
}

// Boot is the time that a new instance was held or watched.
type Boot struct {
	Workload, Instance, Image string
	// Until is zero while it is still held.
	From, Until time.Time
	Fate        Fate
	// Verdict is nil where the gate gave none.
	Verdict *fleet.Verdict
}

// Fate is what became of a Boot.
type Fate string

// The fates.
const (
	Held       Fate = "still held"
	Admitted   Fate = "admitted"
	Abandoned  Fate = "abandoned"
	Terminated Fate = "terminated while held"
	NotHeld    Fate = "not held"
)

// Step is a stack update or an instance refresh. Until is zero while it runs.
type Step struct {
	Workload, Label, Outcome string
	From, Until              time.Time
}

// Mark is something that came from outside, such as an alias moving.
type Mark struct {
	At   time.Time
	Text string
}

// Simulation is how a simulated run came out.
type Simulation struct {
	// Finding says what the checks of the run found.
	Finding              string
	Violations, Warnings []string
}

// Tone is how good or urgent something is. The values are classes in the style sheet.
type Tone string

// The tones.
const (
	Plain Tone = "plain"
	Good  Tone = "good"
	Busy  Tone = "busy"
	Warn  Tone = "warn"
	Bad   Tone = "bad"
)

//go:embed templates
var files embed.FS

type view struct {
	Report
	AsOf     string
	Fleet    fleetView
	Timeline timelineView
	Zoom     zoomView
}

// phrase is a part of a sentence; Code is set for one that stood in backticks.
type phrase struct {
	Text string
	Code bool
}

func prose(text string) []phrase {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return []phrase{{Text: text}}
	}
	phrases := make([]phrase, len(parts))
	for i, part := range parts {
		phrases[i] = phrase{part, i%2 == 1}
	}
	return phrases
}

// Write draws the page.
func Write(w io.Writer, r Report) error {
	found := r.events()
	zoom := r.zoom(found.rollouts, found.otherBoots)
	asOf := ""
	if !r.Status.Now.IsZero() {
		asOf = r.Words.Date(r.Status.Now)
	}
	return execute(w, "page.html", view{r, asOf, r.fleet(), r.timeline(found), zoom})
}

func execute(w io.Writer, page string, view any) error {
	templates, err := template.New(page).Funcs(template.FuncMap{"count": wording.Count, "prose": prose}).ParseFS(files, "templates/*")
	if err != nil {
		return fmt.Errorf("reading the page's templates: %w", err)
	}
	var html strings.Builder
	if err := templates.Execute(&html, view); err != nil {
		return fmt.Errorf("drawing the page: %w", err)
	}
	// HTML escaping leaves in what reorders text, and what steers a terminal that the page is printed to.
	_, err = io.WriteString(w, strings.Join(safetext.Lines(html.String()), "\n")+"\n")
	return err
}
