package admission

import (
	"slices"
	"time"
)

// batchSpread is less than any boot, and so than the time from one batch's launch to the next's.
const batchSpread = 20 * time.Second

// Paced reports whether a boot that the gate would admit is to wait for the load balancer's word on its image.
func (b *Boot) Paced(ended Ending, rules Rules, now time.Time) bool {
	return b.Held() && !b.Hold.Warm && wentWell(ended.Outcome, rules.Gate) && !rules.Bypassed && slices.Contains(rules.Pacing.Images, b.Image) &&
		now.Sub(b.Launched) < rules.Gate.LongestPacing()
}

// Follows reports whether an instance that was launched at that time, on that image, is of an earlier batch.
func (b *Boot) Follows(image string, launched time.Time) bool {
	return image == b.Image && b.Launched.Sub(launched) > batchSpread
}
