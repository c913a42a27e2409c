package roller

import (
	"context"

	"github.com/amiroll/amiroll/internal/rollout/status"
)

// watchForecasts stores what each workload that is behind has been forecast, and tells of those that will not get there.
func (p *pass) watchForecasts(ctx context.Context) {
	texts, digests := p.State.PolicyTexts(), map[string]string{}
	var digest func(name string) string
	digest = func(name string) string {
		if _, known := digests[name]; !known {
			text := texts[name]
			digests[name] = ""
			for _, earlier := range p.Policies.Policies[name].After {
				text += digest(earlier)
			}
			digests[name] = digestOf(text)
		}
		return digests[name]
	}
	watch := status.Watch{Policies: p.Policies.Policies, Overrides: p.Overrides, History: p.History, Rules: digest, Now: p.clock.Now()}
	for _, record := range watch.Changed(p.State.Records()) {
		if (p.outOfTime() && len(record.Outbox) == 0) || p.pastOvertime(2) {
			return
		}
		if err := p.keep(ctx, record); err != nil {
			p.fail(record.Name, err)
		}
	}
}
