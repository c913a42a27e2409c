package recordings

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

// These answers depend on a history that they do not show, so amiroll only reads them.

func (r *replay) refreshes() {
	refreshes, err := Answering(decode[autoscaling.DescribeInstanceRefreshesOutput](r, r.answer), nil).Refreshes(r.ctx, "group", time.Time{})
	r.ok(err)
	for _, refresh := range refreshes {
		r.read("refreshes", refresh, refresh.ID != "" && refresh.Status != "" && (refresh.Status != "Successful" || !refresh.Ended.IsZero()))
	}
}

func (r *replay) hooks() {
	hooks, err := Answering(decode[autoscaling.DescribeLifecycleHooksOutput](r, r.answer), nil).Hooks(r.ctx, "group")
	r.ok(err)
	for _, hook := range hooks {
		r.read("hooks", hook, hook.Name != "" && hook.DefaultResult != "" && hook.Timeout > 0)
	}
}

func (r *replay) activities() {
	activities, err := Answering(decode[autoscaling.DescribeScalingActivitiesOutput](r, r.answer), nil).Activities(r.ctx, "group", time.Time{})
	r.ok(err)
	for _, activity := range activities {
		r.read("activities", activity, activity.ID != "" && !activity.Started.IsZero() && activity.Fault != fleet.LaunchFailedOtherwise)
	}
}

func (r *replay) events() {
	updates, err := Answering(decode[cloudformation.DescribeStackEventsOutput](r, r.answer), nil).Updates(r.ctx, "stack", time.Time{})
	r.ok(err)
	for _, update := range updates {
		r.read("updates", update, strings.HasPrefix(update.Status, "UPDATE_") && strings.Contains(update.Status, "ROLLBACK") == (update.Failure != "") ||
			update.Status == "UPDATE_IN_PROGRESS" || update.Status == "UPDATE_FAILED")
	}
}

func (r *replay) template() {
	text, err := Answering(decode[cloudformation.GetTemplateOutput](r, r.answer), nil).OriginalTemplate(r.ctx, "stack")
	if r.ok(err) {
		_, err = cfn.Parse([]byte(text))
		r.read("templates", err, err == nil)
	}
}

func (r *replay) changeSetList() {
	sets, err := Answering(decode[cloudformation.ListChangeSetsOutput](r, r.answer), nil).PendingChangeSets(r.ctx, "stack")
	r.ok(err)
	for _, set := range sets {
		r.read("pending change sets", set, set.ID != "" && set.Name != "" && !set.Created.IsZero())
	}
}

func (r *replay) resources() {
	resources, err := Answering(decode[cloudformation.ListStackResourcesOutput](r, r.answer), nil).StackResources(r.ctx, "stack")
	r.ok(err)
	for _, resource := range resources {
		r.read("resources", resource, resource.LogicalID != "" && resource.Type != "")
	}
}
