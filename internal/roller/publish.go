package roller

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// publish keeps each policy's publish_to on the newest image that the policy has proved. If that image
// later fails or is quarantined, the parameter goes back, which tells its followers that it is withdrawn.
func (p *pass) publish(ctx context.Context) {
	publishers := map[string]string{}
	for _, name := range p.Policies.Names() {
		rules := p.Policies.Policies[name]
		if rules.PublishTo == "" || rules.Observe || p.Peers.Partial {
			continue
		}
		aliases := p.aliasesOf(name)
		switch other, taken := publishers[rules.PublishTo]; {
		case taken:
			p.cannotPublish(rules, "so does the policy "+other, "Give each policy its own publish_to.")
		case len(aliases) > 1:
			p.cannotPublish(rules, "its workloads follow several aliases: "+strings.Join(aliases, ", "), "Split it into a policy for each alias.")
		case len(aliases) == 1:
			publishers[rules.PublishTo] = name
			p.publishProved(ctx, rules, aliases[0])
		}
	}
}

func (p *pass) aliasesOf(name string) []string {
	var aliases []string
	for _, record := range p.State.Records() {
		if record.Subject.Policy == name && record.Left.IsZero() {
			aliases = append(aliases, record.Subject.Aliases...)
		}
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}

func (p *pass) publishProved(ctx context.Context, rules policy.Policy, alias string) {
	published, err := p.Value(rules.PublishTo)
	image := p.Peers.Ledger.ToPublish(rules.Name, p.History(alias), published)
	if image == published {
		if stalled := p.Peers.StalledPublication(rules, p.History(alias), published, p.clock.Now()); stalled.Exists() && err == nil {
			p.Problems = append(p.Problems, stalled)
		}
		return
	}
	if err == nil && published != "" && fleet.IsImagePattern(alias) {
		var stays bool
		if stays, err = p.onlyDeprecated(ctx, rules, published, image); stays {
			return
		}
	}
	if err == nil {
		p.log.InfoContext(ctx, "publishing", "policy", rules.Name, "parameter", rules.PublishTo, "image", image)
		err = p.cloud.PutParameterInTier(ctx, rules.PublishTo, image, rules.PublishTier)
	}
	if err != nil {
		trouble := cloud.FaultOf(err).Problem()
		trouble.Reason = fmt.Sprintf("the policy %s cannot publish to %s: %s", rules.Name, rules.PublishTo, trouble.Reason)
		p.Problems = append(p.Problems, trouble)
	}
}

// onlyDeprecated reports whether the parameter would go to an older image with nothing against the published one but its deprecation.
func (p *pass) onlyDeprecated(ctx context.Context, rules policy.Policy, published, next string) (bool, error) {
	if _, quarantined := p.Peers.Ledger.Quarantine(published); quarantined || !fleet.IsImageID(published) || len(p.Peers.Ledger.FailedIn(rules.Name, published)) > 0 {
		return false, nil
	}
	images, err := p.cloud.Images(ctx, []string{published, next})
	return images[published].DeprecatedBy(p.clock.Now()) && images[next].Created.Before(images[published].Created), err
}

func (p *pass) cannotPublish(rules policy.Policy, why, remedy string) {
	p.Problems = append(p.Problems, fleet.Problem{
		Code: "cannot-publish", Reason: fmt.Sprintf("the policy %s cannot publish to %s: %s", rules.Name, rules.PublishTo, why), Remedy: remedy,
	})
}
