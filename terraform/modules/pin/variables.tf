variable "workload" {
  description = "The workload that launches from the pin: its root stack's name, or the group's name if it has no stack. For a group with a name_prefix, any name that no other pin has; never a reference to the group, which would be a cycle."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[^:]+$", var.workload))
    error_message = "Give the stack's or group's name, such as \"web\", not its ARN."
  }
}

variable "alias" {
  description = "The SSM parameter that the pin follows, in windows: its name, or its ARN if another account shares it. Leave it out where the policy says what to follow, as with image."
  type        = string
  default     = null

  validation {
    condition     = var.alias == null || try(can(regex("^(arn:[a-z-]+:ssm:[a-z0-9-]+:[0-9]*:parameter/)?[A-Za-z0-9_./-]+$", var.alias)) && !startswith(var.alias, "/amiroll/pins/"), false)
    error_message = "Give the name or ARN of the parameter that names the newest AMI, such as \"/golden/web\", with no resolve:ssm: in front and no version behind. It cannot be another pin."
  }
}

variable "image" {
  description = "The AMI that the pin starts with. For a workload that exists, give the one it runs, so that enrolling moves nothing. The default, for a new workload, is the alias's present image. Later changes are ignored."
  type        = string
  default     = null

  validation {
    condition     = var.image == null || can(regex("^ami-([0-9a-f]{8}|[0-9a-f]{17})$", var.image))
    error_message = "Give an AMI id, such as \"ami-0123456789abcdef0\", or leave this unset to start from the alias."
  }
}

variable "running_group" {
  description = "An existing group whose running image the pin starts with, in place of image. Its instances must all run the same one. An empty group gives its launch template's."
  type        = string
  default     = null

  validation {
    condition     = var.running_group == null || var.image == null
    error_message = "Set image or running_group, not both."
  }
}

variable "running_group_prefix" {
  description = "In place of running_group, for a group whose name Terraform made up: its name_prefix, or \"terraform-\" if it has neither that nor a name."
  type        = string
  default     = null

  validation {
    condition     = var.running_group_prefix == null || (var.running_group_prefix != "" && var.image == null && var.running_group == null)
    error_message = "Set only one of image, running_group and running_group_prefix. For a group with no name_prefix, Terraform's is \"terraform-\"."
  }
}

variable "tags" {
  description = "Tags for the parameter."
  type        = map(string)
  default     = {}
  nullable    = false
}
