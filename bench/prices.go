package main

// Dollars in us-east-1, with no free tier.
const (
	metricMonth    = 0.30
	alarmMonth     = 0.10
	dashboardMonth = 3.00
	logGigabyte    = 0.50
	gigabyteSecond = 0.0000133
	lambdaRequest  = 0.20 / 1e6
	readUnit       = 0.125 / 1e6
	writeUnit      = 0.625 / 1e6
	queueRequest   = 0.40 / 1e6
	scheduledEvent = 1.00 / 1e6
)

// What the sandbox cannot meter.
const (
	hoursInMonth  = 730
	moduleAlarms  = 10
	idlePollsHour = 5 * 3 * 60 // Lambda keeps five long polls of 20 seconds on a queue.
	// platformLogBytes are Lambda's own lines about an invocation.
	platformLogBytes = 700
	// gigabytesPerCore is the memory at which a function has a whole core, so CPU time costs the same at any size below it.
	gigabytesPerCore = 1769.0 / 1024
)

// usage is what is billed by quantity.
type usage struct {
	invocations, gigabyteSeconds, logBytes float64
	readUnits, writeUnits, queueRequests   float64
}

// plus adds a multiple of another.
func (u usage) plus(times float64, other usage) usage {
	return usage{
		u.invocations + times*other.invocations, u.gigabyteSeconds + times*other.gigabyteSeconds, u.logBytes + times*other.logBytes,
		u.readUnits + times*other.readUnits, u.writeUnits + times*other.writeUnits, u.queueRequests + times*other.queueRequests,
	}
}

// monthly is the price of a month's usage, with the alarms, the ticks and the polls of an idle queue.
func (u usage) monthly() float64 {
	return u.invocations*lambdaRequest + u.gigabyteSeconds*gigabyteSecond + (u.logBytes+u.invocations*platformLogBytes)/(1<<30)*logGigabyte +
		u.readUnits*readUnit + u.writeUnits*writeUnit + (u.queueRequests+hoursInMonth*idlePollsHour)*queueRequest +
		hoursInMonth*60*scheduledEvent + moduleAlarms*alarmMonth
}
