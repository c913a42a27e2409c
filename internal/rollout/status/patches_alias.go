package status

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
)

func (b *patchBook) followAliases() {
	seen := b.Unread == nil && b.Unknown == nil
	followed := b.Record.Subject.Aliases
	if seen && len(b.Workload.Problems) == 0 {
		b.Aliases = slices.DeleteFunc(b.Aliases, func(level rollout.AliasLevel) bool { return !slices.Contains(followed, level.Alias) })
		b.drop(rollout.Unfollowed, func(p rollout.Patch) bool { return p.Kind == rollout.NewImage && !slices.Contains(followed, p.Alias) })
	}
	for _, alias := range followed {
		if history := b.history(alias); seen && history.Present != "" {
			b.noteLevel(alias, history)
		}
	}
	for i := range b.Aliases {
		if history := b.history(b.Aliases[i].Alias); history.Present != "" {
			b.openPatches(&b.Aliases[i], history)
			b.settlePatches(b.Aliases[i], history)
		}
	}
}

// history still vouches for a deprecated image that the workload keeps, or it would owe a patch to an older one.
func (b *patchBook) history(alias string) trust.History {
	history := b.Histories[alias]
	for _, ref := range b.Record.ImageRefs {
		if ref.Alias == alias && ref.Offered != "" {
			history.Present, history.Sightings = ref.Present, slices.Clone(history.Sightings)
			for i, sighting := range history.Sightings {
				history.Sightings[i].Withdrawn = sighting.Withdrawn && sighting.Image != ref.Present
			}
		}
	}
	return history
}

// rank places an image among an alias's, by when it was first named. It is zero for one that the alias does not vouch for.
func rank(history trust.History, image string) time.Time {
	var place time.Time
	for _, sighting := range history.Sightings {
		// A pattern's images may all be found in one look, oldest first.
		place = fleet.Later(sighting.Seen, place.Add(time.Nanosecond))
		if sighting.Image == image && !sighting.Withdrawn {
			return place
		}
	}
	return time.Time{}
}

// noteLevel finds the oldest image in use. A rollout can lower it at any time, but raises it only once its instances have passed.
func (b *patchBook) noteLevel(alias string, history trust.History) {
	byRank := func(x, y string) int { return cmp.Or(rank(history, x).Compare(rank(history, y)), cmp.Compare(x, y)) }
	inUse, leaving := b.imagesOf(alias)
	if len(inUse) == 0 {
		return
	}
	known := slices.IndexFunc(b.Aliases, func(level rollout.AliasLevel) bool { return level.Alias == alias })
	if known < 0 {
		known = len(b.Aliases)
		b.Aliases = append(b.Aliases, rollout.AliasLevel{
			Alias: alias, Oldest: slices.MinFunc(append(leaving, inUse...), byRank), Since: b.Now, Heard: rank(history, history.Present),
		})
		b.openPatches(&b.Aliases[known], history)
	}
	level, oldest := &b.Aliases[known], slices.MinFunc(inUse, byRank)
	passed := b.Record.Rollout == nil || b.Record.Step() == rollout.Baking
	if oldest != level.Oldest && (passed || rank(history, oldest).Before(rank(history, level.Oldest))) {
		level.Oldest, level.Since = oldest, b.Now
	}
}

// imagesOf lists what the followers of an alias run and launch, and what a rollout is taking them from.
func (b *patchBook) imagesOf(alias string) (inUse, leaving []string) {
	for _, ref := range b.ImageRefs {
		if ref.Alias != alias {
			continue
		}
		for _, use := range ref.Uses {
			inUse = append(inUse, use.Image)
		}
		for _, instance := range ref.Instances {
			inUse = append(inUse, instance.Image)
		}
		if ro := b.Record.Rollout; ro != nil && ro.From[ref.Name] != "" {
			leaving = append(leaving, ro.From[ref.Name])
		}
	}
	for _, member := range b.Workload.Members {
		// An image that cannot be moved has no image reference of the record's.
		if uses := member.ImageRefs; len(uses) == 1 && uses[0].Alias == alias {
			inUse = append(inUse, uses[0].Image)
			for _, instance := range member.Instances {
				if !instance.Leaving() {
					inUse = append(inUse, instance.Image)
				}
			}
		}
	}
	return slices.DeleteFunc(inUse, func(image string) bool { return image == "" }), leaving
}

// openPatches adds each image that is new, and each that the workload is behind on, as after a rollback.
func (b *patchBook) openPatches(level *rollout.AliasLevel, history trust.History) {
	reached := rank(history, level.Oldest)
	var others, owed []rollout.Patch
	for _, patch := range b.Open {
		if patch.Alias == level.Alias {
			owed = append(owed, patch)
		} else {
			others = append(others, patch)
		}
	}
	for _, sighting := range history.Sightings {
		present := sighting.Image == history.Present
		behind := rank(history, sighting.Image).After(reached) && (present || !reached.IsZero())
		if sighting.Withdrawn || (!behind && !sighting.Seen.After(level.Heard)) || slices.ContainsFunc(owed, func(p rollout.Patch) bool { return p.Image == sighting.Image }) {
			continue
		}
		patch := rollout.Patch{Kind: rollout.NewImage, Alias: level.Alias, Image: sighting.Image, Available: sighting.Seen, Opened: b.Now}
		if since := b.Record.BehindSince; present && (since.IsZero() || since.After(sighting.Seen)) {
			// The alias may have come back to it. Where it had only slipped, the deadline has kept running.
			patch.Available = history.Moved
		}
		patch.Found = patch.Available.Equal(history.Sightings[0].Seen)
		owed = append(owed, patch)
	}
	level.Heard = fleet.Later(level.Heard, rank(history, history.Present))
	slices.SortStableFunc(owed, func(x, y rollout.Patch) int { return x.Available.Compare(y.Available) })
	if len(owed) > oldestKept+newestKept {
		owed = slices.Delete(owed, oldestKept, len(owed)-newestKept)
		owed[oldestKept-1].Thinned = true
	}
	b.Open = append(others, owed...)
	slices.SortStableFunc(b.Open, func(x, y rollout.Patch) int { return cmp.Compare(x.Alias, y.Alias) })
}

func (b *patchBook) settlePatches(level rollout.AliasLevel, history trust.History) {
	reached := rank(history, level.Oldest)
	for i := range b.Open {
		patch := &b.Open[i]
		if patch.Alias != level.Alias {
			continue
		}
		patch.Name = cmp.Or(b.Images[patch.Image].Name, patch.Name)
		switch {
		case history.Withdrawn(patch.Image):
			patch.Patched, patch.By, patch.Dropped = time.Time{}, "", rollout.Withdrawn
		case reached.Before(cmp.Or(rank(history, patch.Image), patch.Available)):
			patch.Patched, patch.By = time.Time{}, ""
		case patch.Patched.IsZero():
			patch.Patched, patch.By = fleet.Later(patch.Available, level.Since), level.Oldest
		}
	}
}
