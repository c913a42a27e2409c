package gate

import (
	"encoding/json"
	"regexp"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
)

type kind int

const (
	malformed kind = iota
	ignored
	refused
	// The kinds from here on name an instance.
	launchAction // the hook's event, or its direct notification
	stateChange  // EC2's event, which stands in for a lost launchAction
	checkHeld
	checkRunning
	commandEnded
	selfReport
)

// message is a queue message, read but not believed.
type message struct {
	id, receipt, sender, body string
	sent                      time.Time
	receives                  int

	kind kind
	// why explains a message that is malformed, ignored or refused.
	why             string
	instance, group string

	token                         string
	toPool, fromPool, newRootDisk bool
	// pending is set for the first of a launch's two state changes.
	pending   bool
	notBefore time.Time
	command   string
	report    cloudinit.SelfReport
}

var (
	instanceID     = regexp.MustCompile(`^i-([0-9a-f]{8}|[0-9a-f]{17})$`)
	instanceSender = regexp.MustCompile(`:i-[0-9a-f]+$`)
)

// envelope has the fields of every JSON body. A direct hook notification is an event's detail on its own.
type envelope struct {
	fleet.BootCheck
	hookDetail
	Event      string
	DetailType string `json:"detail-type"`
	Detail     struct {
		hookDetail
		Instance string `json:"instance-id"`
		Command  string `json:"command-id"`
		State    string `json:"state"`
	} `json:"detail"`
}

type hookDetail struct {
	LifecycleActionToken, AutoScalingGroupName, LifecycleHookName string
	EC2InstanceID                                                 string `json:"EC2InstanceId"`
	LifecycleTransition, Origin, Destination, Action              string
}

func readMessage(record events.SQSMessage, now time.Time) message {
	m := message{
		id: record.MessageId, receipt: record.ReceiptHandle, sender: record.Attributes["SenderId"], body: record.Body,
		sent: now, receives: 1,
	}
	if millis, err := strconv.ParseInt(record.Attributes["SentTimestamp"], 10, 64); err == nil {
		m.sent = time.UnixMilli(millis).UTC()
	}
	if count, err := strconv.Atoi(record.Attributes["ApproximateReceiveCount"]); err == nil {
		m.receives = count
	}
	switch {
	case cloudinit.IsReport(m.body):
		m.readReport()
	case instanceSender.MatchString(m.sender):
		m.kind, m.why = refused, "an instance may send only its own report"
	default:
		m.readJSON()
	}
	if m.kind >= launchAction && !instanceID.MatchString(m.instance) {
		m.kind, m.why = malformed, "it names no instance id"
	}
	return m
}

func (m *message) readReport() {
	report, err := cloudinit.ParseSelfReport(m.body, m.sender)
	if err != nil {
		m.kind, m.why = refused, err.Error()
		return
	}
	m.kind, m.instance, m.report = selfReport, report.Instance, report
}

func (m *message) readJSON() {
	var body envelope
	if err := json.Unmarshal([]byte(m.body), &body); err != nil {
		m.why = err.Error()
		return
	}
	switch {
	case body.DetailType == "EC2 Instance-launch Lifecycle Action":
		m.readHook(body.Detail.hookDetail)
	case body.DetailType == "EC2 Command Invocation Status-change Notification":
		m.kind, m.instance, m.command = commandEnded, body.Detail.Instance, body.Detail.Command
	case body.DetailType == "EC2 Instance State-change Notification" && (body.Detail.State == "pending" || body.Detail.State == "running"):
		m.kind, m.instance, m.pending = stateChange, body.Detail.Instance, body.Detail.State == "pending"
	case body.DetailType != "":
		m.kind, m.why = ignored, "the gate has no use for this event"
	case body.Event == "autoscaling:TEST_NOTIFICATION":
		m.kind, m.why = ignored, "it is Auto Scaling's test notification"
	case body.LifecycleTransition != "":
		m.readHook(body.hookDetail)
	case body.Kind == fleet.CheckHeld:
		m.kind, m.instance, m.group = checkHeld, body.Instance, body.Group
	case body.Kind == fleet.CheckRunning:
		m.kind, m.instance, m.group, m.notBefore = checkRunning, body.Instance, body.Group, body.NotBefore
		// No verdict could satisfy a time in the future.
		if m.notBefore.After(m.sent) {
			m.notBefore = m.sent
		}
	default:
		m.why = "it is no event, hook notification, check or report"
	}
}

func (m *message) readHook(detail hookDetail) {
	switch {
	case detail.LifecycleHookName == "" || detail.AutoScalingGroupName == "":
		m.why = "it names no hook, or no group"
	case detail.LifecycleHookName != fleet.HookName || detail.LifecycleTransition != "autoscaling:EC2_INSTANCE_LAUNCHING":
		m.kind, m.why = ignored, "it is for somebody else's hook"
	default:
		m.kind, m.instance, m.group, m.token = launchAction, detail.EC2InstanceID, detail.AutoScalingGroupName, detail.LifecycleActionToken
		m.toPool, m.fromPool = detail.Destination == "WarmPool", detail.Origin == "WarmPool"
		m.newRootDisk = detail.Action == "ReplaceRootVolume"
	}
}
