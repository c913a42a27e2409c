package inventory

import (
	"context"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
)

// imageFacts are what cannot change of an image.
type imageFacts struct {
	// Architecture is empty for one that EC2 does not list.
	Architecture string `json:"architecture,omitempty"`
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
			var err error
			if pattern.Architecture, err = p.architectureOf(ctx, member, *ref); err != nil {
				return fmt.Errorf("reading the image of group %s: %w", member.Name, err)
			}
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

// architectureOf goes by the instance types. Where requirements choose those, they go by the image.
func (p *pass) architectureOf(ctx context.Context, member fleet.Member, ref fleet.ImageRef) (string, error) {
	if architecture := ref.Architecture(); architecture != "" {
		return architecture, nil
	}
	ids := []string{ref.Image}
	if len(member.ImageRefs) == 1 {
		for _, instance := range member.Instances {
			ids = append(ids, instance.Image)
		}
	}
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		if architecture, err := p.imageArchitecture(ctx, id); architecture != "" || err != nil {
			return architecture, err
		}
	}
	return "", nil
}

func (p *pass) imageArchitecture(ctx context.Context, id string) (string, error) {
	name := "image/" + id
	if cached := p.recall(ctx, name).Image; cached != nil {
		return cached.Architecture, nil
	}
	if err := p.inTime(); err != nil {
		return "", err
	}
	images, err := p.cloud.Images(ctx, []string{id})
	if err == nil {
		p.remember(ctx, name, entry{Read: p.clock.Now(), Image: &imageFacts{images[id].Architecture}})
	}
	return images[id].Architecture, err
}
