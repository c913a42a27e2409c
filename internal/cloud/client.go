// Package cloud makes amiroll's AWS calls, turning the SDK's types into fleet's and back.
// Its methods read every page and batch to AWS's limits; FaultOf classifies their errors.
package cloud

import (
	"context"
	"errors"
	"net"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

// Client reaches one account and region. It is for one goroutine.
type Client struct {
	config         aws.Config
	parameterReads pacer

	autoscaling *autoscaling.Client
	ec2         *ec2.Client
	lambda      *lambda.Client
	sns         *sns.Client
	sqs         *sqs.Client
	ssm         *ssm.Client

	// These are built on first use, so that the linker leaves them out of the gate.
	builtCloudFormation *cloudformation.Client
	builtECS            *ecs.Client
	builtCloudWatch     *cloudwatch.Client
	builtELB            *elb.Client
	builtELBv2          *elbv2.Client
}

// New returns a client that calls, and retries, as cfg says.
func New(cfg aws.Config) *Client {
	return &Client{
		config:      cfg,
		autoscaling: autoscaling.NewFromConfig(cfg),
		ec2:         ec2.NewFromConfig(cfg),
		lambda:      lambda.NewFromConfig(cfg),
		sns:         sns.NewFromConfig(cfg),
		sqs:         sqs.NewFromConfig(cfg),
		ssm:         ssm.NewFromConfig(cfg),
	}
}

func (c *Client) cloudformation() *cloudformation.Client {
	if c.builtCloudFormation == nil {
		c.builtCloudFormation = cloudformation.NewFromConfig(c.config)
	}
	return c.builtCloudFormation
}

func (c *Client) cloudwatch() *cloudwatch.Client {
	if c.builtCloudWatch == nil {
		c.builtCloudWatch = cloudwatch.NewFromConfig(c.config)
	}
	return c.builtCloudWatch
}

// Attempts is how often a call that is throttled, or meets an outage, is tried.
const Attempts = 8

// longestBackoff keeps all of a call's attempts well within the gate's one minute.
const longestBackoff = 4 * time.Second

// Retryer is the functions' value for aws.Config.Retryer. It has no client-side retry quota:
// once spent, that would turn a spell of throttling into calls that fail at the first refusal.
func Retryer() aws.Retryer {
	return impatient{retry.NewStandard(func(options *retry.StandardOptions) {
		options.MaxAttempts = Attempts
		options.MaxBackoff = longestBackoff
		options.RateLimiter = ratelimit.None
	})}
}

// impatient repeats a call that hangs only once. All of its attempts would outlast the function,
// which would then die without having noted the outage.
type impatient struct{ aws.RetryerV2 }

// RetryDelay ends the call by returning its error.
func (r impatient) RetryDelay(attempt int, err error) (time.Duration, error) {
	if failed, ok := errors.AsType[net.Error](err); ok && failed.Timeout() && attempt > 1 {
		return 0, err
	}
	return r.RetryerV2.RetryDelay(attempt, err)
}

// paginator is what the SDK's paginators have in common; O is the service's Options.
type paginator[Page, O any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*O)) (Page, error)
}

func eachPage[Page, O any](ctx context.Context, pages paginator[Page, O], visit func(Page)) error {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		visit(page)
	}
	return nil
}

func whole(number *int32) int { return int(aws.ToInt32(number)) }

func instant(at *time.Time) time.Time { return aws.ToTime(at).UTC() }

func seconds(count *int32) time.Duration { return time.Duration(aws.ToInt32(count)) * time.Second }

// optional leaves empty text out of a request.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// distinct sorts a copy of the names, less repeats and the empty one, so that calls come in a fixed order.
func distinct(names []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
}
