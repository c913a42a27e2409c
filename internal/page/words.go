package page

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/window"
)

const day = 24 * time.Hour

// Words puts times and ids as people say them. The zero value keeps ids, and uses UTC.
type Words struct {
	zone  *time.Location
	names map[string]string
}

// NewWords takes the zone that all of the windows share, else UTC. Names are by id; one that two ids share is not used.
func NewWords(calendars []window.Calendar, names map[string]string) Words {
	words := Words{names: map[string]string{}}
	zones := map[string]bool{}
	for _, calendar := range calendars {
		for _, each := range calendar.Windows {
			words.zone, zones[each.Zone.String()] = each.Zone, true
		}
	}
	if len(zones) > 1 {
		words.zone = nil
	}
	uses := map[string]int{}
	for _, name := range names {
		uses[name]++
	}
	for id, name := range names {
		if uses[name] == 1 {
			words.names[id] = name
		}
	}
	return words
}

// Zone is where the clocks are read.
func (w Words) Zone() *time.Location { return cmp.Or(w.zone, time.UTC) }

// Format writes an instant in the zone.
func (w Words) Format(at time.Time, layout string) string { return at.In(w.Zone()).Format(layout) }

// Time is such as "Sun 10 Jan 02:00".
func (w Words) Time(at time.Time) string { return w.Format(at, "Mon 2 Jan 15:04") }

// Date is Time with the year.
func (w Words) Date(at time.Time) string { return w.Format(at, "Mon 2 Jan 2006, 15:04") }

// Name is the name of an image or instance, or its id if it has none.
func (w Words) Name(id string) string { return cmp.Or(w.names[id], id) }

// Names joins the names of several.
func (w Words) Names(ids []string) string { return w.Text(strings.Join(ids, ", ")) }

var idOrTime = regexp.MustCompile(`\b(?:(?:ami|i)-[0-9a-f]{8,17}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)\b`)

// Text rewrites the ids and times in a sentence. It is not for remedies, whose commands need the ids.
func (w Words) Text(text string) string {
	return idOrTime.ReplaceAllStringFunc(text, func(found string) string {
		if at, err := time.Parse(time.RFC3339, found); err == nil {
			return w.Time(at)
		}
		return w.Name(found)
	})
}

// Length is the time between two instants, to the second.
func Length(from, until time.Time) string {
	return window.FormatDuration(until.Sub(from).Round(time.Second))
}

func spaced(word string) string { return strings.ReplaceAll(word, "-", " ") }

// firstOf splits a list into its first few and the rest.
func firstOf[T any](all []T, few int) (first, rest []T) {
	few = min(few, len(all))
	return all[:few], all[few:]
}
