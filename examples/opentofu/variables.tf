variable "endpoint" {
  description = "The gateway's EC2 front"
  default     = "http://127.0.0.1:8787/ec2/"
}

variable "region" {
  description = "A provider's name, or a region that is configured as its alias"
  type        = string
}

variable "public_key" {
  description = "The SSH key that may log in"
  type        = string
}

variable "ssh_from" {
  description = "The IPv4 block that may reach port 22"
  default     = "0.0.0.0/0"
}

variable "image" {
  description = "The name of a configured image"
  default     = "debian-12"
}

variable "instance_type" {
  default = "t2.small"
}
