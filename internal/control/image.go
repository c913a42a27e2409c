package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/wording"
)

// checkImage refuses a whole refresh whose image is quarantined, or does not suit one of its workloads.
func (h *Handler) checkImage(ctx context.Context, p *proposal, live liveFleet) error {
	id := p.Request.Image
	if quarantine, found := live.Peers.Ledger.Quarantine(id); found {
		why := target.QuarantineProblem(id, quarantine)
		return api.Refused("%s. %s", why.Reason, why.Remedy)
	}
	picked := selection{names: p.Workloads}
	workloads := slices.DeleteFunc(slices.Clone(live.survey.Workloads), func(w fleet.Workload) bool { return !picked.has(w.Name) })
	slices.SortFunc(workloads, func(a, b fleet.Workload) int { return cmp.Compare(a.Name, b.Name) })
	images, err := h.cloud.Images(ctx, append(launchImages(workloads), id))
	if err != nil {
		return fmt.Errorf("checking the image %s: %w", id, err)
	}
	image, exists := images[id]
	if !exists {
		return api.Invalid("EC2 does not list %s: it is mistyped, deregistered, not shared with this account, not allowed or in another region", id)
	}
	var misfits, unread []string
	for _, w := range workloads {
		if w.Unread != nil {
			unread = append(unread, w.Name)
		} else if why := misfit(w, images, image); why != nil {
			misfits = append(misfits, fmt.Sprintf("%s: %s. %s", w.Name, why.Reason, why.Remedy))
		}
	}
	if len(misfits) > 0 {
		return api.Refused("%s does not suit %d of the %s, so nothing was started; leave them out of the selector, or choose another image:%s",
			id, len(misfits), wording.Count(len(p.Workloads), "workload"), bullets(misfits))
	}
	if len(unread) > 0 {
		p.warnings = append(p.warnings, "these cannot be read now, so the roller checks the image against them when they can: "+listed(unread))
	}
	return nil
}

func launchImages(workloads []fleet.Workload) []string {
	var ids []string
	for _, w := range workloads {
		for _, member := range w.Members {
			for _, ref := range member.ImageRefs {
				if fleet.IsImageID(ref.Image) {
					ids = append(ids, ref.Image)
				}
			}
		}
	}
	return ids
}

// misfit accepts an image that suits all that hangs on one parameter or key: a workload with an
// image for each architecture takes it for just that one.
func misfit(w fleet.Workload, images map[string]fleet.Image, image fleet.Image) *fleet.Problem {
	var first *fleet.Problem
	byRef := map[string]*fleet.Problem{}
	for _, member := range w.Members {
		for _, ref := range member.ImageRefs {
			var launching *fleet.Image
			if found, exists := images[ref.Image]; exists {
				launching = &found
			}
			why := binding.Misfit(ref, launching, image)
			if why == nil && ref.FollowsOnly() && ref.Image != "" && ref.Image != image.ID {
				why = &fleet.Problem{
					Reason: "its launch template reads " + ref.Key + " at each launch, so it can take no other image",
					Remedy: "Move the alias, or point the launch template at a pin.",
				}
			}
			refName := cmp.Or(ref.Parameter, ref.Key)
			byRef[refName], first = cmp.Or(byRef[refName], why), cmp.Or(first, why)
		}
	}
	for _, why := range byRef {
		if why == nil {
			return nil
		}
	}
	return first
}
