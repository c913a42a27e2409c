package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
)

// imageFacts are what cannot change of an image.
type imageFacts struct {
	// Architecture is empty for one that EC2 does not list.
	Architecture string `json:"architecture,omitempty"`
	Windows      bool   `json:"windows,omitempty"`
}

// narrowPatterns has each image reference follow its policy's image pattern for its own architecture.
func (p *pass) narrowPatterns(ctx context.Context, w *fleet.Workload) error {
	for _, member := range w.Members {
		for i := range member.ImageRefs {
			ref := &member.ImageRefs[i]
			pattern, isPattern := fleet.ParseImagePattern(ref.Alias)
			if !isPattern {
				continue
			}
			runs, err := p.imageOf(ctx, member, *ref)
			if err != nil {
				return fmt.Errorf("reading the image of group %s: %w", member.Name, err)
			}
			// Where requirements choose the instance types, they go by the image.
			pattern.Architecture, ref.Windows = cmp.Or(ref.Architecture(), runs.Architecture), runs.Windows
			if ref.Alias = pattern.String(); pattern.Architecture == "" {
				ref.Alias = ""
				w.Problems = addOnce(w.Problems, fleet.Problem{
					Code:   "architecture-unknown",
					Reason: fmt.Sprintf("neither an instance type nor an image that EC2 lists shows which architecture of %s the group %s needs", pattern.Name, member.Name),
					Remedy: "Give its launch template an image that exists, or set `alias` in the policy in place of `image`.",
				})
			}
		}
	}
	return nil
}

// imageOf describes what the image reference launches, or failing that what its group runs. It is zero if EC2 lists neither.
func (p *pass) imageOf(ctx context.Context, member fleet.Member, ref fleet.ImageRef) (imageFacts, error) {
	ids := []string{ref.Image}
	if len(member.ImageRefs) == 1 {
		for _, instance := range member.Instances {
			ids = append(ids, instance.Image)
		}
	}
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		if facts, err := p.cachedImage(ctx, id); facts.Architecture != "" || err != nil {
			return facts, err
		}
	}
	return imageFacts{}, nil
}

func (p *pass) cachedImage(ctx context.Context, id string) (imageFacts, error) {
	name := "image/" + id
	if cached := p.recall(ctx, name).Image; cached != nil {
		return *cached, nil
	}
	if err := p.inTime(); err != nil {
		return imageFacts{}, err
	}
	images, err := p.cloud.Images(ctx, []string{id})
	facts := imageFacts{images[id].Architecture, images[id].Windows}
	if err == nil {
		p.remember(ctx, name, entry{Read: p.clock.Now(), Image: &facts})
	}
	return facts, err
}
