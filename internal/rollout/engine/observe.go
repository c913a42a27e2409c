package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/status"
)

// observe brings the record's picture of the workload up to date.
func observe(d *rollout.Draft) {
	w := d.Workload
	d.Record.Left, d.Record.Locator = time.Time{}, w.Locator
	d.Record.Subject = rollout.SubjectOf(w, d.Policy.Name)
	gatherTracks(d)
	for _, t := range d.Tracks {
		if d.HistoryFaults[t.Alias] == nil {
			t.Present = d.Histories[t.Alias].Present
		}
		if t.Hold.While != t.Present {
			t.Hold = rollout.Hold{}
		}
	}
	noteRunning(d)
	settleView(d)
	if d.Unfit, d.BadAlias = unfit(d), badAlias(d); d.Record.Rollout == nil && d.Unknown == nil && d.Unfit == nil {
		// An order is judged before any step, and by what is so now.
		noteOutsideChanges(d)
	}
}

// noteOutsideChanges keeps the record true to what launches and runs, between rollouts.
func noteOutsideChanges(d *rollout.Draft) {
	for _, t := range d.Tracks {
		noteLaunching(d, t)
		noteGood(d, t)
		t.Stray = ""
		if found := slices.IndexFunc(t.Instances, func(i rollout.Instance) bool { return i.Image != "" && i.Image != t.Good }); found >= 0 {
			t.Stray = t.Instances[found].Image
		}
	}
}

func gatherTracks(d *rollout.Draft) {
	byHandle := map[string]*rollout.LiveTrack{}
	for _, member := range d.Workload.Members {
		for _, feed := range member.Feeds {
			if handle := mover.Handle(feed); handle != "" {
				if byHandle[handle] == nil {
					byHandle[handle] = &rollout.LiveTrack{}
				}
				byHandle[handle].Feeds = append(byHandle[handle].Feeds, feed)
			}
		}
		for _, instance := range member.Instances {
			if t := byHandle[mover.Handle(feedOf(d, member, instance))]; t != nil && !instance.Leaving() {
				t.Instances = append(t.Instances, rollout.Instance{Instance: instance, Group: member.Name})
			}
		}
	}
	stored := d.Record.Tracks
	// What is remembered must outlast a spell in which the AMI cannot be traced.
	var untraced []rollout.Track
	if (len(byHandle) == 0 && len(d.Workload.Problems) > 0) || d.Workload.SourceMissing || d.Record.Rollout != nil {
		untraced = slices.DeleteFunc(slices.Clone(stored), func(t rollout.Track) bool { return byHandle[t.Handle] != nil })
	}
	d.Record.Tracks = append(make([]rollout.Track, len(byHandle)), untraced...)
	for i, handle := range slices.Sorted(maps.Keys(byHandle)) {
		t := byHandle[handle]
		t.Track = &d.Record.Tracks[i]
		if known := slices.IndexFunc(stored, func(s rollout.Track) bool { return s.Handle == handle }); known >= 0 {
			*t.Track = stored[known]
		}
		t.Handle, t.Alias, t.Binding = handle, t.Feed().Alias, t.Feed().Binding
		d.Tracks = append(d.Tracks, t)
	}
}

// feedOf tells a mixed group's instances apart by their architecture.
func feedOf(d *rollout.Draft, member fleet.Member, instance fleet.Instance) fleet.Feed {
	if len(member.Feeds) == 0 {
		return fleet.Feed{}
	}
	if len(member.Feeds) > 1 {
		for _, belongs := range []func(fleet.Feed) bool{
			func(feed fleet.Feed) bool { return feed.Image == instance.Image },
			func(feed fleet.Feed) bool { return remembered(d, mover.Handle(feed), instance.Image) },
			func(feed fleet.Feed) bool {
				return d.Images[feed.Image].Architecture == d.Images[instance.Image].Architecture
			},
		} {
			if found := slices.IndexFunc(member.Feeds, belongs); found >= 0 {
				return member.Feeds[found]
			}
		}
	}
	return member.Feeds[0]
}

func remembered(d *rollout.Draft, handle, image string) bool {
	if ro := d.Record.Rollout; ro != nil && ro.To[handle] == image {
		return true
	}
	return slices.ContainsFunc(d.Record.Tracks, func(t rollout.Track) bool { return t.Handle == handle && t.Good == image })
}

func noteRunning(d *rollout.Draft) {
	var running []rollout.RunningImage
	for _, member := range d.Workload.Members {
		for _, instance := range member.Instances {
			known := slices.ContainsFunc(running, func(r rollout.RunningImage) bool { return r.ID == instance.Image })
			if known || instance.Image == "" || instance.Starting() || instance.Leaving() {
				continue
			}
			found := rollout.RunningImage{ID: instance.Image}
			if image, listed := d.Images[found.ID]; listed {
				found.Name, found.Created = image.Name, image.Created
			} else if before := slices.IndexFunc(d.Record.Running, func(r rollout.RunningImage) bool { return r.ID == found.ID }); before >= 0 {
				// A deregistered image still has an age.
				found = d.Record.Running[before]
			}
			running = append(running, found)
		}
	}
	slices.SortFunc(running, func(a, b rollout.RunningImage) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
	})
	d.Record.Running = running
}

// noteGood keeps the last good image true to what runs.
func noteGood(d *rollout.Draft, t *rollout.LiveTrack) {
	tally := map[string]int{}
	for _, instance := range t.Instances {
		if instance.Image != "" && !instance.Starting() && !d.Barred(instance.Image) {
			tally[instance.Image]++
		}
	}
	if len(t.Instances) == 0 && t.Feed().Image != "" && !d.Barred(t.Feed().Image) {
		tally[t.Feed().Image]++
	}
	if tally[t.Good] > 0 || len(tally) == 0 {
		return
	}
	if len(tally) > 1 {
		// In a half-moved group, the image being left is the one to return to.
		delete(tally, t.Present)
	}
	d.MakeGood(t, slices.MaxFunc(slices.Sorted(maps.Keys(tally)), func(a, b string) int { return tally[a] - tally[b] }))
}

// noteLaunching reports an image that somebody else has put in the launch template.
func noteLaunching(d *rollout.Draft, t *rollout.LiveTrack) {
	before, image := t.Launching, t.Feed().Image
	if image == "" || image == before {
		return
	}
	t.Launching, t.Outside = image, ""
	if before == "" || t.Feed().FollowsOnly() {
		return
	}
	t.Outside = image
	d.Announce(rollout.EventOutsideChange, status.OutsideChange(d, t))
}
