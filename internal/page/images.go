package page

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// imageRow is the workloads whose oldest image is one and the same.
type imageRow struct {
	Name, ID, Age string
	Width         string
	Workloads     []square
	days          int
}

type square struct {
	Tone Tone
	Tip  string
}

func (r Report) imageRows(workloads []rollout.Status) []*imageRow {
	rows, oldest := map[string]*imageRow{}, 1
	for _, w := range workloads {
		row := &imageRow{Name: "no image seen running", days: -1}
		if len(w.Runs) > 0 {
			image := slices.MinFunc(w.Runs, func(a, b rollout.RunningImage) int { return r.created(a).Compare(r.created(b)) })
			row = &imageRow{Name: r.Words.Name(image.ID), ID: image.ID, Age: "age unknown", days: ageOf(w)}
		}
		if rows[row.ID] == nil {
			rows[row.ID] = row
		}
		row, oldest = rows[row.ID], max(oldest, row.days)
		row.Workloads = append(row.Workloads, square{stateOf(w).Tone, w.Name + ": " + stateOf(w).Label})
	}
	for _, row := range rows {
		if row.Width = percent(max(0, float64(row.days)/float64(oldest))); row.days >= 0 {
			row.Age = wording.Count(row.days, "day")
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b *imageRow) int { return cmp.Or(b.days-a.days, cmp.Compare(a.ID, b.ID)) })
}

// images are those that the status or the history describes, by id.
func (r Report) images() map[string]rollout.RunningImage {
	all := map[string]rollout.RunningImage{}
	for _, entry := range r.History {
		for _, image := range entry.Images {
			all[image.ID] = image
		}
	}
	for _, w := range r.Status.Workloads {
		for _, image := range w.Runs {
			all[image.ID] = image
		}
	}
	return all
}

// created puts an image of unknown age last.
func (r Report) created(image rollout.RunningImage) time.Time {
	if image.Created.IsZero() {
		return r.Status.Now.Add(day)
	}
	return image.Created
}
