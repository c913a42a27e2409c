variable "control_function" {
  description = "The main module's output of the same name."
  type        = string
  nullable    = false
}

variable "group" {
  description = "The name of the Auto Scaling group to wait for. Set this or instance."
  type        = string
  default     = null
}

variable "instance" {
  description = "The id of the instance to wait for. Set this or group."
  type        = string
  default     = null

  validation {
    condition     = (var.group == null) != (var.instance == null)
    error_message = "Set exactly one of group and instance. To wait for several, use this module once for each."
  }

  validation {
    condition     = var.instance == null || can(regex("^i-[0-9a-f]+$", var.instance))
    error_message = "Give an instance's id, such as \"i-0123456789abcdef0\"."
  }
}

variable "timeout" {
  description = "How long to wait before the apply fails, up to 90m."
  type        = string
  default     = "30m"
  nullable    = false

  validation {
    condition = can(regex("^(\\d+h)?(\\d+m)?(\\d+s)?$", var.timeout)) && try(
      timecmp(timeadd("2000-01-01T00:00:00Z", var.timeout), "2000-01-01T00:00:00Z") > 0 && timecmp(timeadd("2000-01-01T00:00:00Z", var.timeout), "2000-01-01T01:30:00Z") <= 0,
      false,
    )
    error_message = "Write a duration from 1s to 90m in whole hours, minutes and seconds, such as \"30m\" or \"1h15m\"."
  }
}

variable "triggers" {
  description = "Values whose change makes the next apply wait again, such as a launch template's version."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "as_operator" {
  description = "Waits with the operator's IAM policy in place of the viewer's. Outside the groups that policies select, only that shows a failed boot's log, or probes an instance that is over three hours old."
  type        = bool
  default     = false
  nullable    = false
}
