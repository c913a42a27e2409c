package control

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/trust"
)

func (h *Handler) prepareQuarantine(ctx context.Context, p *proposal) error {
	kept, err := h.readRecords(ctx)
	if err != nil {
		return err
	}
	image := p.Request.Image
	p.describeImageChange(kept, func(record *rollout.Record) string {
		switch {
		case runs(record, image):
			return "it runs the image: " + record.Command("rollback", "--image", image) + " takes it off now"
		case record.Rollout != nil && slices.Contains(record.Rollout.To.List(), image):
			return "it is rolling to the image"
		}
		return ""
	})
	if len(p.effects) == 0 && !everNamed(kept.State, image) {
		p.warnings = append(p.warnings, "no alias has named "+image+" and no workload runs it: check the id")
	}
	return nil
}

func (h *Handler) prepareRelease(ctx context.Context, p *proposal) error {
	kept, err := h.readRecords(ctx)
	if err != nil {
		return err
	}
	image, ledger := p.Request.Image, kept.ledger()
	if held := heldImages(kept, ledger); !slices.Contains(held, image) {
		return api.Invalid("%s is neither quarantined nor barred%s", image, api.Hint(image, held))
	}
	p.describeImageChange(kept, func(record *rollout.Record) string {
		bar, barred := record.Bars[image]
		if !barred || !ledger.Stands(image, bar) {
			return ""
		}
		note := "its bar is lifted (" + bar.Reason + ")"
		if bar.OnlyWithholds() {
			note = "it is no longer withheld (" + bar.Reason + ")"
		}
		if slices.ContainsFunc(record.ImageRefs, func(ref rollout.ImageRef) bool { return ref.Chosen.Image != "" && ref.Chosen.While == image }) {
			note += "; it stays where a person put it until the alias moves, or you run " + record.Command("refresh")
		}
		return note
	})
	return nil
}

// describeImageChange lists the workloads for which there is a note.
func (p *proposal) describeImageChange(kept records, noteOn func(*rollout.Record) string) {
	p.Summary = p.Request.Action + " " + p.Request.Image
	for _, record := range kept.Records() {
		if note := noteOn(record); note != "" && record.Left.IsZero() {
			p.Workloads = append(p.Workloads, record.Name)
			p.effects = append(p.effects, api.Effect{Name: record.Name, Policy: record.Subject.Policy, Note: note})
		}
	}
}

// heldImages are those that are quarantined, or barred from any workload.
func heldImages(kept records, ledger *trust.Ledger) []string {
	held := slices.Collect(maps.Keys(ledger.Quarantines()))
	for _, record := range kept.Records() {
		for image, bar := range record.Bars {
			if ledger.Stands(image, bar) {
				held = append(held, image)
			}
		}
	}
	return held
}

func everNamed(state *store.State, image string) bool {
	for _, history := range state.Aliases {
		if history == nil {
			continue
		}
		for _, sighting := range history.Value.Sightings {
			if sighting.Image == image {
				return true
			}
		}
	}
	return false
}

// forgetReleases drops the releases that have no bar left to lift.
func forgetReleases(s *directive.Overrides, records []*rollout.Record, now time.Time) {
	maps.DeleteFunc(s.Released, func(image string, origin directive.Origin) bool {
		return now.Sub(origin.At) > endingsKept && !slices.ContainsFunc(records, func(r *rollout.Record) bool {
			_, barred := r.Bars[image]
			return barred
		})
	})
}
