// Package mover holds the ways in which an image gets into a launch template.
package mover

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// All are the movers, in the order in which they act. The first that names an image reference moves it.
var All = []Mover{
	launchAlias{},
	launchPin{},
	stack{},
	template{},
	fixed{},
}

// Mover is one way to move an image. Its methods are given those of the workload's image references that are its own.
type Mover interface {
	// RefName names the parameter or key that it would move; empty if the image reference is not for it.
	RefName(use fleet.ImageRef) string
	// Reads adds what it must have read for the image reference; detailed is false in a survey.
	Reads(reads *rollout.Reads, use fleet.ImageRef, detailed bool)
	// Launches is the image that a new instance would boot, given SSM's values.
	Launches(use fleet.ImageRef, values map[string]string) string

	// Preconditions must hold for it to move an image reference forward.
	Preconditions() []rollout.Precondition
	// BlocksUndo finds what keeps it from moving the image references back.
	BlocksUndo(d *rollout.Draft, refs ImageRefs) *rollout.Obstacle

	// Follow takes in what has become of its last call. No mover steps before all are idle.
	Follow(d *rollout.Draft, refs ImageRefs, to rollout.Images) (idle bool, _ *rollout.Failure)
	// Step makes its next call towards the images, forward and back alike.
	Step(d *rollout.Draft, refs ImageRefs, to rollout.Images) (arrived bool, _ *rollout.Failure)
	// Effects lists what it has done in this rollout.
	Effects(d *rollout.Draft, refs ImageRefs) rollout.Effects
}

// ImageRefs are some of a workload's.
type ImageRefs []*rollout.LiveImageRef

// launch reports whether new instances would boot the images.
func (refs ImageRefs) launch(images rollout.Images) bool {
	return !slices.ContainsFunc(refs, func(ref *rollout.LiveImageRef) bool { return !ref.Launches(ref.Aim(images)) })
}

// moverOf is nil for an image reference that amiroll cannot move.
func moverOf(use fleet.ImageRef) Mover {
	for _, m := range All {
		if m.RefName(use) != "" {
			return m
		}
	}
	return nil
}

func refsOf(d *rollout.Draft, m Mover) ImageRefs {
	return slices.DeleteFunc(slices.Clone(d.ImageRefs), func(ref *rollout.LiveImageRef) bool { return moverOf(ref.AnyUse()) != m })
}

// RefName is the name under which the image reference is stored; empty if it has no mover, or no alias to follow.
func RefName(use fleet.ImageRef) string {
	if m := moverOf(use); m != nil && use.Alias != "" {
		return m.RefName(use)
	}
	return ""
}

// Reads adds what the workload's movers must have read.
func Reads(reads *rollout.Reads, w fleet.Workload, record *rollout.Record, detailed bool) {
	for _, member := range w.Members {
		for _, use := range member.ImageRefs {
			if m := moverOf(use); m != nil {
				m.Reads(reads, use, detailed)
			}
		}
	}
	stackReads(reads, w, record, detailed)
}

// Parameters names those that the image reference's mover cannot do without.
func Parameters(use fleet.ImageRef) []string {
	var reads rollout.Reads
	moverOf(use).Reads(&reads, use, true)
	return reads.Parameters
}

// Resolve fills in what each of the workload's image references launches.
func Resolve(w fleet.Workload, values map[string]string) {
	for _, member := range w.Members {
		for i, use := range member.ImageRefs {
			if m := moverOf(use); m != nil {
				member.ImageRefs[i].Image = m.Launches(use, values)
			}
		}
	}
}

// Preconditions are those of all movers, each asked only where its mover has an image reference to move.
func Preconditions() []rollout.Precondition {
	var all []rollout.Precondition
	for _, m := range All {
		whereMoving := func(check rollout.ObstacleFinder) rollout.ObstacleFinder {
			return func(d *rollout.Draft) *rollout.Obstacle {
				if check == nil || !moves(d, m) {
					return nil
				}
				return check(d)
			}
		}
		for _, precondition := range m.Preconditions() {
			precondition.Before, precondition.Again = whereMoving(precondition.Before), whereMoving(precondition.Again)
			all = append(all, precondition)
		}
	}
	return all
}

func moves(d *rollout.Draft, m Mover) bool {
	return slices.ContainsFunc(refsOf(d, m), func(ref *rollout.LiveImageRef) bool { return ref.Target != "" && !ref.Launches(ref.Target) })
}

// BlocksUndo finds what keeps any mover from going back.
func BlocksUndo(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(All, func(m Mover) *rollout.Obstacle {
		if refs := refsOf(d, m); len(refs) > 0 {
			return m.BlocksUndo(d, refs)
		}
		return nil
	})
}

// Effects lists what the movers have done in this rollout.
func Effects(d *rollout.Draft) rollout.Effects {
	var effects rollout.Effects
	for _, m := range All {
		effects = append(effects, m.Effects(d, refsOf(d, m))...)
	}
	return effects
}

// MayHaveMoved reports whether this rollout has asked for anything that could have moved the image reference.
func MayHaveMoved(d *rollout.Draft, ref *rollout.LiveImageRef) bool {
	m := moverOf(ref.AnyUse())
	return m != nil && m.Effects(d, ImageRefs{ref}).Reached(rollout.Requested)
}
