-- For wrk with one thread: makes exactly COUNT requests, and fails unless every reply is right.
-- Arguments: COUNT EXPECTED_BODY_FILE [BODY_TO_POST]
local unsent, unanswered, expected

function init(arguments)
  unsent = tonumber(arguments[1])
  unanswered = unsent
  expected = assert(io.open(arguments[2], "rb")):read("*a")
  if arguments[3] then
    wrk.method, wrk.body = "POST", arguments[3]
  end
end

-- wrk runs for a time, not for a count, so surplus requests are put off for an hour.
function delay()
  unsent = unsent - 1
  return unsent >= 0 and 0 or 3600000
end

function response(status, _, body)
  if status ~= 200 or body ~= expected then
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
