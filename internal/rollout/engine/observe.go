package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

// observe brings the record's picture of the workload up to date.
func observe(d *rollout.Draft) {
	d.NoteNodes()
	w := d.Workload
	noteTerminatesFirst(d)
	noteShort(d)
	d.Record.Left, d.Record.Locator = time.Time{}, w.Locator
	d.Record.Subject = rollout.SubjectOf(w, d.Policy.Name)
	gatherImageRefs(d)
	for _, ref := range d.ImageRefs {
		if d.HistoryFaults[ref.Alias] == nil {
			ref.Present, ref.Offered = d.Histories[ref.Alias].Present, ""
		}
		target.KeepDeprecated(d, ref)
		if ref.Chosen.While != ref.Present {
			ref.Chosen = rollout.ImageChoice{}
		}
	}
	noteRunning(d)
	classifyView(d)
	if d.Unfit, d.BadAlias = unfit(d), badAlias(d); d.Record.Rollout == nil && d.Unknown == nil && d.Unfit == nil {
		// An order is judged before any step, and by what is so now.
		noteOutsideChanges(d)
	}
}

// noteOutsideChanges keeps the record true to what launches and runs, between rollouts.
func noteOutsideChanges(d *rollout.Draft) {
	for _, ref := range d.ImageRefs {
		noteLaunching(d, ref)
		noteGood(d, ref)
		target.KeepDeprecated(d, ref)
		ref.Stray = ""
		if found := slices.IndexFunc(ref.Instances, func(i rollout.Instance) bool { return i.Image != "" && i.Image != ref.Good }); found >= 0 {
			ref.Stray = ref.Instances[found].Image
		}
	}
}

func gatherImageRefs(d *rollout.Draft) {
	byRef := map[string]*rollout.LiveImageRef{}
	for _, member := range d.Workload.Members {
		for _, use := range member.ImageRefs {
			if refName := mover.RefName(use); refName != "" {
				if byRef[refName] == nil {
					byRef[refName] = &rollout.LiveImageRef{}
				}
				byRef[refName].Uses = append(byRef[refName].Uses, use)
			}
		}
		for _, instance := range member.Instances {
			if ref := byRef[mover.RefName(useOf(d, member, instance))]; ref != nil && !instance.Leaving() {
				ref.Instances = append(ref.Instances, rollout.Instance{Instance: instance, Group: member.Name})
			}
		}
	}
	stored := d.Record.ImageRefs
	// What is remembered must outlast a spell in which the AMI cannot be traced.
	var untraced []rollout.ImageRef
	traced := slices.ContainsFunc(slices.Collect(maps.Values(byRef)), func(ref *rollout.LiveImageRef) bool { return !ref.Immovable().Exists() })
	if (!traced && len(d.Workload.Problems) > 0) || d.Workload.SourceMissing || d.Record.Rollout != nil {
		untraced = slices.DeleteFunc(slices.Clone(stored), func(ref rollout.ImageRef) bool { return byRef[ref.Name] != nil || ref.Binding == fleet.Fixed })
	}
	d.Record.ImageRefs = append(make([]rollout.ImageRef, len(byRef)), untraced...)
	for i, refName := range slices.Sorted(maps.Keys(byRef)) {
		ref := byRef[refName]
		ref.ImageRef = &d.Record.ImageRefs[i]
		if known := slices.IndexFunc(stored, func(s rollout.ImageRef) bool { return s.Name == refName }); known >= 0 {
			*ref.ImageRef = stored[known]
		}
		ref.Name, ref.Alias, ref.Binding = refName, ref.AnyUse().Alias, ref.AnyUse().Binding
		d.ImageRefs = append(d.ImageRefs, ref)
	}
}

// useOf tells a mixed group's instances apart by their architecture.
func useOf(d *rollout.Draft, member fleet.Member, instance fleet.Instance) fleet.ImageRef {
	if len(member.ImageRefs) == 0 {
		return fleet.ImageRef{}
	}
	if len(member.ImageRefs) > 1 {
		for _, belongs := range []func(fleet.ImageRef) bool{
			func(use fleet.ImageRef) bool { return use.Image == instance.Image },
			func(use fleet.ImageRef) bool { return remembered(d, mover.RefName(use), instance.Image) },
			func(use fleet.ImageRef) bool {
				return d.Images[use.Image].Architecture == d.Images[instance.Image].Architecture
			},
		} {
			if found := slices.IndexFunc(member.ImageRefs, belongs); found >= 0 {
				return member.ImageRefs[found]
			}
		}
	}
	return member.ImageRefs[0]
}

func remembered(d *rollout.Draft, refName, image string) bool {
	if ro := d.Record.Rollout; ro != nil && ro.To[refName] == image {
		return true
	}
	return slices.ContainsFunc(d.Record.ImageRefs, func(ref rollout.ImageRef) bool { return ref.Name == refName && ref.Good == image })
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
	d.Record.OnlyWarm = len(running) > 0 && !slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return member.Capacity.Desired > 0 || slices.ContainsFunc(member.Instances, fleet.Instance.InService)
	})
}

// noteGood keeps the last good image true to what runs.
func noteGood(d *rollout.Draft, ref *rollout.LiveImageRef) {
	noteFailedBoots(d, ref)
	tally := map[string]int{}
	for _, instance := range ref.Instances {
		if instance.Image != "" && !instance.Starting() && !d.Barred(instance.Image) && !slices.Contains(ref.FailedBoots, instance.ID) {
			tally[instance.Image]++
		}
	}
	if len(ref.Instances) == 0 && ref.AnyUse().Image != "" && !d.Barred(ref.AnyUse().Image) {
		tally[ref.AnyUse().Image]++
	}
	if tally[ref.Good] > 0 || len(tally) == 0 {
		return
	}
	if len(tally) > 1 {
		// In a half-moved group, the image being left is the one to return to.
		delete(tally, ref.Present)
	}
	d.MakeGood(ref, slices.MaxFunc(slices.Sorted(maps.Keys(tally)), func(a, b string) int { return tally[a] - tally[b] }))
}

// failedBootsKept bounds the record of a large group.
const failedBootsKept = 100

func noteFailedBoots(d *rollout.Draft, ref *rollout.LiveImageRef) {
	var failed []string
	for _, instance := range ref.Instances {
		verdict, judged := evidence.VerdictOn(d, instance.Group, instance.ID)
		if instance.Image != ref.Good && len(failed) < failedBootsKept && (verdict.Blames || (!judged && slices.Contains(ref.FailedBoots, instance.ID))) {
			failed = append(failed, instance.ID)
		}
	}
	slices.Sort(failed)
	ref.FailedBoots = failed
}

// noteLaunching reports an image that somebody else has put in the launch template.
func noteLaunching(d *rollout.Draft, ref *rollout.LiveImageRef) {
	before, image := ref.Launching, ref.AnyUse().Image
	if image == "" || image == before {
		return
	}
	if ref.Launching, ref.Outside = image, ""; image != ref.Abandoned {
		ref.Abandoned = ""
	}
	if before == "" || ref.AnyUse().FollowsOnly() {
		return
	}
	ref.Outside = image
	if readFromAlias(d, ref, image) {
		back := ref.Good
		if d.Record.Step() == rollout.Baking {
			back = cmp.Or(d.Record.Rollout.To[ref.Name], back)
		}
		since := d.Now.Add(-rollout.LostAfter)
		if ref.AnyUse().Binding == fleet.SSMParameter {
			// Only an update reads the alias, and a long one has launched the image all along.
			since = fleet.Earlier(since, d.StackUpdated())
		}
		putOnTrial(d, ref, image, back, since)
	}
	d.Announce(rollout.EventOutsideChange, status.OutsideChange(d, ref))
}
