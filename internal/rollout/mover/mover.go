// Package mover holds the ways in which an image gets into a launch template.
package mover

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// All are the movers, in the order in which they act. The first that has a handle for a feed moves it.
var All = []Mover{
	launchAlias{},
	launchPin{},
	stack{},
}

// Mover is one way to move an image. Its methods are given those of the workload's tracks that are its own.
type Mover interface {
	// Handle names what it would move to change the feed's image; empty if the feed is not for it.
	Handle(feed fleet.Feed) string
	// Reads adds what it must have read for the feed; detailed is false in a survey.
	Reads(reads *rollout.Reads, feed fleet.Feed, detailed bool)
	// Launches is the image that a new instance would boot, given SSM's values.
	Launches(feed fleet.Feed, values map[string]string) string

	// Preconditions must hold for it to move a track forward.
	Preconditions() []rollout.Precondition
	// BlocksUndo finds what keeps it from moving the tracks back.
	BlocksUndo(d *rollout.Draft, tracks Tracks) *rollout.Obstacle

	// Follow takes in what has become of its last call. No mover steps before all are idle.
	Follow(d *rollout.Draft, tracks Tracks, to rollout.Images) (idle bool, _ *rollout.Failure)
	// Step makes its next call towards the images, forward and back alike.
	Step(d *rollout.Draft, tracks Tracks, to rollout.Images) (arrived bool, _ *rollout.Failure)
	// Effects lists what it has done in this rollout.
	Effects(d *rollout.Draft, tracks Tracks) rollout.Effects
}

// Tracks are some of a workload's.
type Tracks []*rollout.LiveTrack

// launch reports whether new instances would boot the images.
func (tracks Tracks) launch(images rollout.Images) bool {
	return !slices.ContainsFunc(tracks, func(t *rollout.LiveTrack) bool { return !t.Launches(t.Aim(images)) })
}

// moverOf is nil for a feed that amiroll cannot move.
func moverOf(feed fleet.Feed) Mover {
	for _, m := range All {
		if m.Handle(feed) != "" {
			return m
		}
	}
	return nil
}

func tracksOf(d *rollout.Draft, m Mover) Tracks {
	return slices.DeleteFunc(slices.Clone(d.Tracks), func(t *rollout.LiveTrack) bool { return moverOf(t.Feed()) != m })
}

// Handle names the feed's track; empty if it has no mover, or no alias to follow.
func Handle(feed fleet.Feed) string {
	if m := moverOf(feed); m != nil && feed.Alias != "" {
		return m.Handle(feed)
	}
	return ""
}

// Reads adds what the workload's movers must have read.
func Reads(reads *rollout.Reads, w fleet.Workload, record *rollout.Record, detailed bool) {
	for _, member := range w.Members {
		for _, feed := range member.Feeds {
			if m := moverOf(feed); m != nil {
				m.Reads(reads, feed, detailed)
			}
		}
	}
	stackReads(reads, w, record, detailed)
}

// Parameters names those that the feed's mover cannot do without.
func Parameters(feed fleet.Feed) []string {
	var reads rollout.Reads
	moverOf(feed).Reads(&reads, feed, true)
	return reads.Parameters
}

// Resolve fills in what each of the workload's feeds launches.
func Resolve(w fleet.Workload, values map[string]string) {
	for _, member := range w.Members {
		for i, feed := range member.Feeds {
			if m := moverOf(feed); m != nil {
				member.Feeds[i].Image = m.Launches(feed, values)
			}
		}
	}
}

// Preconditions are those of all movers, each asked only where its mover has a track to move.
func Preconditions() []rollout.Precondition {
	var all []rollout.Precondition
	for _, m := range All {
		whereMoving := func(check rollout.Check) rollout.Check {
			return func(d *rollout.Draft) *rollout.Obstacle {
				if check == nil || !moves(d, m) {
					return nil
				}
				return check(d)
			}
		}
		for _, precondition := range m.Preconditions() {
			precondition.Check, precondition.Again = whereMoving(precondition.Check), whereMoving(precondition.Again)
			all = append(all, precondition)
		}
	}
	return all
}

func moves(d *rollout.Draft, m Mover) bool {
	return slices.ContainsFunc(tracksOf(d, m), func(t *rollout.LiveTrack) bool { return t.Target != "" && !t.Launches(t.Target) })
}

// BlocksUndo finds what keeps any mover from going back.
func BlocksUndo(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(All, func(m Mover) *rollout.Obstacle {
		if tracks := tracksOf(d, m); len(tracks) > 0 {
			return m.BlocksUndo(d, tracks)
		}
		return nil
	})
}

// Effects lists what the movers have done in this rollout.
func Effects(d *rollout.Draft) rollout.Effects {
	var effects rollout.Effects
	for _, m := range All {
		effects = append(effects, m.Effects(d, tracksOf(d, m))...)
	}
	return effects
}
