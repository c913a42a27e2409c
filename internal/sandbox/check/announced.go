package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

// announcement is a rollout as its notifications give it. A deploy can make its move for it, and the account then
// shows no change of amiroll's before the undoing.
type announcement struct {
	to           string
	began, ended time.Time
	// at is the time that it gives, which is earlier where it was sent late.
	at time.Time
	// deployed holds the images that somebody else put in a launch template meanwhile.
	deployed []string
}

func (r *replay) noteAnnouncement(w *workload, sent topic.Published) {
	switch sent.Attributes["event"] {
	case "started":
		at, _ := time.Parse(time.RFC3339, line(sent.Message, "Time"))
		w.announced = append(w.announced, &announcement{to: line(sent.Message, "To"), began: r.now, at: at})
	case finished, rolledBack, stopped:
		for _, each := range w.announced {
			each.ended = cmp.Or(each.ended, r.now)
		}
	}
}

// superseded reports whether, after the rollback failed, amiroll has announced another rollout. That is held to all the rules for a start.
func (ro *rollout) superseded() bool {
	return ro.ending == failed && slices.ContainsFunc(ro.workload.announced, func(each *announcement) bool {
		return each.at.After(ro.ended) && each.ended.IsZero()
	})
}

func (w *workload) noteDeployed(images []string) {
	for _, each := range w.announced {
		if each.ended.IsZero() {
			each.deployed = append(each.deployed, images...)
		}
	}
}

// alarmedWhenOvertaken reports whether an alarm fired in a rollout to the image, in which a deploy brought it in.
func (r *replay) alarmedWhenOvertaken(w *workload, image string) bool {
	return slices.ContainsFunc(w.announced, func(each *announcement) bool { return r.alarmedIn(w, each, image) })
}

// bootedBadlyWhenOvertaken lists the images that a deploy brought in during the rollout to them that is under way, and whose boots then failed.
func (r *replay) bootedBadlyWhenOvertaken(w *workload) map[string]bool {
	images := map[string]bool{}
	for _, each := range w.announced {
		for _, image := range each.deployed {
			if strings.Contains(each.to, image) && each.ended.IsZero() && w.had(each.began, r.now, map[string]bool{image: true}, badBoot) {
				images[image] = true
			}
		}
	}
	return images
}

// undoesOvertaken is alarmedWhenOvertaken for the rollout that is under way.
func (r *replay) undoesOvertaken(w *workload, image string) bool {
	return slices.ContainsFunc(w.announced, func(each *announcement) bool { return each.ended.IsZero() && r.alarmedIn(w, each, image) })
}

func (r *replay) alarmedIn(w *workload, each *announcement, image string) bool {
	return strings.Contains(each.to, image) && slices.Contains(each.deployed, image) && w.had(each.began, cmp.Or(each.ended, r.now), nil, alarmed)
}
