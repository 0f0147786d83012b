-- For wrk with one thread: makes exactly COUNT requests, and fails unless every reply is right.
-- Arguments: COUNT EXPECTED [BODY_TO_POST]. EXPECTED is a file with the reply's body, or "created".
local unsent, unanswered, expected

function init(arguments)
  unsent = tonumber(arguments[1])
  unanswered = unsent
  if arguments[2] ~= "created" then
    expected = assert(io.open(arguments[2], "rb")):read("*a")
  end
  if arguments[3] then
    wrk.method, wrk.body = "POST", arguments[3]
  end
end

-- wrk runs for a time, not for a count, so surplus requests are put off for an hour.
function delay()
  unsent = unsent - 1
  return unsent >= 0 and 0 or 3600000
end

local function is_right(status, headers, body)
  if expected then
    return status == 200 and body == expected
  end
  -- An alias, with two underscores, would mean that the create was answered before it was done.
  return status == 201 and not headers["Location"]:find("__", 1, true)
end

function response(status, headers, body)
  if not is_right(status, headers, body) then
    io.stderr:write("a wrong reply: ", status, " ", body:sub(1, 500), "\n")
    os.exit(1)
  end
  unanswered = unanswered - 1
  if unanswered == 0 then
    os.exit(0)
  end
end

function done()
  io.stderr:write("time ran out before every request was answered\n")
  os.exit(1)
end
